import { z } from 'zod';
import { defineOperation, withFeature, withScopes } from '../../access/operation.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { cursorSchema, limitSchema, objectIdSchema, partitionSchema } from '../../pcp/names.ts';
import { isApproved, partitionOf } from '../../pcp/page-summary.ts';
import { toUtc } from '../../pcp/time.ts';
import { readCursor, writeCursor } from '../../search/cursor.ts';
import { ResultRoom } from '../../search/result-room.ts';
import type { ProposalOnPage } from '../../store/context/proposals.ts';

const stateSchema = z.enum(['proposed', 'rejected']);
const positionSchema = z.tuple([z.literal('review'), z.int(), objectIdSchema]);

const itemSchema = z.object({
  path: z.string(),
  revision: z.string(),
  title: z.string(),
  state: stateSchema,
  partition: z.string(),
  generated: z.object({ by: z.string(), at: z.string() }),
  client: z.string(),
  target_exists: z.boolean(),
  /** The page has changed since this was proposed. */
  outdated: z.boolean(),
  note: z.string().optional(),
  reviewer_note: z.string().optional(),
});

export type ReviewItem = z.infer<typeof itemSchema>;

export const listProposals = defineOperation({
  action: 'review_list',
  input: z.object({
    state: stateSchema.default('proposed'),
    partition: partitionSchema.optional().describe('Only proposals in this partition.'),
    limit: limitSchema.default(20),
    cursor: cursorSchema.optional().describe('The next_cursor of the previous result.'),
  }),
  output: z.object({ items: z.array(itemSchema), next_cursor: z.string().optional() }),
  admit: withFeature('review', withScopes('memory:read')),
  categories: ['review'],
  async run(call, { state, partition, limit, cursor }) {
    const position = cursor === undefined ? undefined : readCursor(positionSchema, cursor);
    const after = position && { proposedAt: position[1], id: position[2] };
    const found = await call.records.proposals.list({ state, partition, after }, limit + 1);

    const describe = (proposal: ProposalOnPage) => toItem(proposal, state);
    const shown = new ResultRoom().takeLeading(found.slice(0, limit), describe);
    call.trail.returned(shown.map(({ revision, page }) => revision?.content ?? page));

    const last = found.length > shown.length ? shown.at(-1) : undefined;
    return withoutAbsent({
      items: shown.map(describe),
      next_cursor: last && writeCursor(['review', last.proposedAt, last.id]),
    });
  },
});

function toItem(proposal: ProposalOnPage, state: ReviewItem['state']): ReviewItem {
  const { page, revision, author } = proposal;
  return withoutAbsent({
    path: page.path,
    revision: proposal.id,
    title: (revision?.content ?? page).frontmatter.title,
    state,
    partition: partitionOf(page.frontmatter),
    generated: { by: author.principal, at: toUtc(proposal.proposedAt) },
    client: author.client,
    target_exists: isApproved(page.frontmatter),
    outdated: revision !== undefined && revision.baseUpdated !== page.frontmatter.updated,
    note: proposal.note,
    reviewer_note: proposal.reviewerNote,
  });
}
