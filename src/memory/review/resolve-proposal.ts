import { z } from 'zod';
import { hasRight } from '../../access/caller.ts';
import { type Call, defineOperation, withFeature, withScopes } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { reviewStateSchema } from '../../pcp/frontmatter.ts';
import { objectIdSchema, pathSchema } from '../../pcp/names.ts';
import { isPastExpiry, partitionOf } from '../../pcp/page-summary.ts';
import { toUtc } from '../../pcp/time.ts';
import { invalidInput } from '../../pcp/validation.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { ProposalOnPage } from '../../store/context/proposals.ts';
import { authorOf, withEditor } from '../authors.ts';
import { commitPages, type MemoryServices } from '../commit.ts';
import { requireProposal } from '../locate.ts';
import { checkMayChange } from '../permissions.ts';
import { compose, composeUpdate, storeUpdate } from '../save.ts';
import { draftNow, OVERWRITE } from './draft-now.ts';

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
  if (isPastExpiry(draft.frontmatter, call.now)) {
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
