import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { hasRight } from '../../access/caller.ts';
import { type Call, defineOperation, withFeature, withScopes } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { reviewStateSchema } from '../../pcp/frontmatter.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { objectIdSchema, pathSchema } from '../../pcp/names.ts';
import { isSensitive, partitionOf } from '../../pcp/page-summary.ts';
import { toUtc } from '../../pcp/time.ts';
import { invalidInput } from '../../pcp/validation.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { ProposalOnPage } from '../../store/context/proposals.ts';
import { authorOf, withEditor } from '../authors.ts';
import { requireProposal } from '../locate.ts';
import { checkMayChange } from '../permissions.ts';
import { commitPages, type MemoryServices } from '../receipt.ts';
import { compose, composeUpdate, type Draft, storeUpdate } from '../save.ts';
import { draftOf, signed, type Write } from '../write.ts';

/** Approves a proposal although its page has changed since. The newer text stays in history. */
export const OVERWRITE = 'x-holdall:overwrite';
const VERBS = ['approve', 'reject', OVERWRITE];

const inputSchema = z.object({
  path: pathSchema,
  revision: objectIdSchema.describe('From review_list.'),
  verb: z
    .string()
    .max(64)
    .regex(/^(approve|reject|[a-z][a-z0-9-]*:[a-z][a-z0-9_-]*)$/, 'must be approve or reject')
    .describe(`approve, reject, or ${OVERWRITE} to approve over a page that has changed since.`),
  note: z.string().max(2000).optional().describe("Why, for the proposal's author."),
  body: z.string().optional().describe('With an approval: the text to use instead, as corrected.'),
});

type Resolution = z.infer<typeof inputSchema>;

export const resolveProposal = defineOperation({
  action: 'review_resolve',
  input: inputSchema,
  output: z.object({
    path: z.string(),
    revision: z.string(),
    state: reviewStateSchema,
    updated: z.string(),
  }),
  admit: withFeature('review', withScopes('memory:read', 'memory:review')),
  categories: ['review'],
  run(call, input, services: MemoryServices) {
    if (!VERBS.includes(input.verb)) {
      throw new PcpError('unsupported', `the verbs are ${VERBS.join(', ')}`);
    }
    const state = input.verb === 'reject' ? ('rejected' as const) : ('approved' as const);
    if (state === 'rejected' && input.body !== undefined) {
      throw invalidInput(['body: goes only with an approval']);
    }
    call.trail.verb(input.verb);

    return commitPages(call, services, async (records) => {
      const proposal = await requireProposal(call, records, input, input.revision);
      if (!hasRight(call.caller, partitionOf(proposal.page.frontmatter), 'review')) {
        throw new PcpError('forbidden', 'you may not review proposals in that partition');
      }
      if (proposal.state !== 'proposed' && proposal.state !== state) {
        throw new PcpError('conflict', `that proposal has already been ${proposal.state}`);
      }
      const resolve = state === 'approved' ? approve : reject;
      const page =
        proposal.state === state ? proposal.page : await resolve(call, records, proposal, input);
      return { path: page.path, revision: proposal.id, state, updated: page.frontmatter.updated };
    });
  },
});

async function approve(
  call: Call,
  records: ContextRecords,
  proposal: ProposalOnPage,
  { verb, note, body }: Resolution,
): Promise<Page> {
  const { caller } = call;
  const { page, author } = proposal;
  let draft = await draftNow(records, proposal, verb === OVERWRITE, body !== undefined);
  if (body !== undefined) {
    // The reviewer's own words are a write like any other.
    checkMayChange(caller, page.frontmatter);
    const frontmatter = withEditor(draft.frontmatter, draft, authorOf(caller), false);
    draft = { ...draft, frontmatter, body };
  }
  if (Date.parse(String(draft.frontmatter.expires)) <= call.now) {
    throw new PcpError('conflict', 'the proposal would make the page expire at once; reject it');
  }

  const review = {
    state: 'approved',
    generated: { by: author.principal, at: toUtc(proposal.proposedAt) },
    verified: [
      ...(page.frontmatter.review?.verified ?? []).slice(-20),
      { by: caller.principal, at: toUtc(call.now) },
    ],
  };
  const approved = { ...draft, frontmatter: { ...draft.frontmatter, review } };
  const saved = await storeUpdate(call, records, page, composeUpdate(call, page, approved, author));
  await records.proposals.save({
    ...proposal,
    state: 'approved',
    reviewerNote: note,
    revision: undefined,
  });
  return saved;
}

/** What approving gives, now. It never drops a change that was made meanwhile unless told to. */
async function draftNow(
  records: ContextRecords,
  proposal: ProposalOnPage,
  overwrites: boolean,
  hasOwnText: boolean,
): Promise<Draft> {
  const { page, revision, author } = proposal;
  if (!revision) {
    return page;
  }
  if (revision.baseUpdated === page.frontmatter.updated) {
    return revision.content;
  }
  const write = revision.write as Write | undefined;
  if (overwrites) {
    return keepingItsPlace(revision.content, page);
  }
  if (write && write.mode !== 'replace' && !write.expected_updated && !hasOwnText) {
    const base = await records.versions.stamped(page, revision.baseUpdated);
    try {
      return keepingItsPlace(signed(draftOfEdit(page, base, write), page, write, author), page);
    } catch (error) {
      if (!(error instanceof PcpError)) {
        throw error;
      }
    }
  }
  throw new PcpError(
    'conflict',
    `the page has changed since this was proposed; compare the two, then reject it or use ${OVERWRITE}`,
  );
}

/** Only an append, or a replacement of text that is still there, cannot touch the newer text. */
function draftOfEdit(page: Page, base: Page | undefined, write: Write): Draft {
  if (write.mode === 'replace_section') {
    throw new PcpError('conflict', 'the section may have changed');
  }
  const draft = draftOf(page, write);
  const placed = keepingItsPlace(draft, page).frontmatter;
  const [now, then]: [JsonObject, JsonObject?] = [page.frontmatter, base?.frontmatter];
  const undoesAChange = Object.keys({ ...now, ...then }).some(
    (key) => !isDeepStrictEqual(now[key], then?.[key]) && !isDeepStrictEqual(now[key], placed[key]),
  );
  if (undoesAChange) {
    throw new PcpError('conflict', 'a key that it sets has changed');
  }
  return draft;
}

/** A late approval undoes no move, and widens nobody's view. */
function keepingItsPlace(draft: Draft, { path, frontmatter }: Page): Draft {
  const { partition: _, ...proposed } = draft.frontmatter;
  return {
    path,
    body: draft.body,
    frontmatter: {
      ...proposed,
      ...(frontmatter.partition && { partition: frontmatter.partition }),
      ...(isSensitive(frontmatter) && { sensitivity: 'sensitive' }),
    },
  };
}

async function reject(
  call: Call,
  records: ContextRecords,
  proposal: ProposalOnPage,
  { note }: Resolution,
): Promise<Page> {
  const { page, revision, author } = proposal;
  const proposed = revision?.content ?? page;
  const rejected = { by: call.caller.principal, at: toUtc(call.now) };
  const review = { ...proposed.frontmatter.review, state: 'rejected', rejected };
  const content = compose(
    { ...proposed, frontmatter: { ...proposed.frontmatter, review } },
    author,
  );

  await records.proposals.save({
    ...proposal,
    state: 'rejected',
    reviewerNote: note,
    revision: revision && { ...revision, content },
  });
  return revision ? page : storeUpdate(call, records, page, content);
}
