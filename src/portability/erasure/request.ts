import { z } from 'zod';
import { objectIdSchema, pathSchema, principalSchema } from '../../pcp/names.ts';
import type { Author } from '../../pcp/page-summary.ts';
import { invalidInput } from '../../pcp/validation.ts';
import type { PageContent } from '../../store/context/page-sealing.ts';
import type { Proposal } from '../../store/context/proposals.ts';
import { normalizeSubject, Subject } from './subject.ts';

export const requestSchema = z.object({
  subject: z
    .string()
    .max(500)
    .refine((text) => normalizeSubject(text) !== '', 'must not be blank')
    .optional()
    .describe(
      'Erase everything that holds this phrase. Give exactly one of subject, paths and ids.',
    ),
  paths: z.array(pathSchema).min(1).max(500).optional().describe('Erase the pages at these paths.'),
  ids: z
    .array(objectIdSchema)
    .min(1)
    .max(500)
    .optional()
    .describe('Erase the pages with these ids.'),
  include_derived: z.boolean().default(true).describe('Also pages whose derived_from names one.'),
});

export const managedRequestSchema = requestSchema.extend({ principal: principalSchema.optional() });

export type ErasureRequest = z.infer<typeof managedRequestSchema>;

/** What one request is about. Collecting and the check for residue use the very same tests. */
export interface Target {
  kind: 'subject' | 'pages' | 'principal';
  subject?: Subject;
  isPage(page: PageContent): boolean;
  /** For an earlier version, or a proposal, of a page that itself stays. */
  isVersion(version: PageContent): boolean;
  isProposal(proposal: Proposal): boolean;
}

const never = (): boolean => false;

export function targetOf({ subject: phrase, paths, ids, principal }: ErasureRequest): Target {
  if ([phrase, paths, ids, principal].filter((given) => given !== undefined).length !== 1) {
    throw invalidInput(['give exactly one of subject, paths and ids']);
  }

  if (phrase !== undefined) {
    const subject = new Subject(phrase);
    return {
      kind: 'subject',
      subject,
      isPage: (page) => subject.isInPage(page),
      isVersion: (version) => subject.isInPage(version),
      isProposal: ({ note, reviewerNote, revision }) =>
        subject.isIn([note, reviewerNote, revision?.write?.find, revision?.write?.section]) ||
        (revision !== undefined && subject.isInPage(revision.content)),
    };
  }

  if (principal !== undefined) {
    const isTheirs = (author?: Partial<Author>) =>
      author?.principal === principal || author?.on_behalf_of === principal;
    return {
      kind: 'principal',
      isPage: ({ frontmatter }) => isTheirs(frontmatter.source),
      isVersion: never,
      isProposal: ({ author }) => isTheirs(author),
    };
  }

  return {
    kind: 'pages',
    isPage: ({ path, frontmatter }) =>
      Boolean(paths?.includes(path) || ids?.includes(frontmatter.id ?? '')),
    isVersion: never,
    isProposal: never,
  };
}
