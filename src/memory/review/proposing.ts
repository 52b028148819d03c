import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../access/operation.ts';
import { newId } from '../../keys/random.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { Frontmatter } from '../../pcp/frontmatter.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { isApproved, partitionOf } from '../../pcp/page-summary.ts';
import { toUtc } from '../../pcp/time.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page, PageContent } from '../../store/context/page-sealing.ts';
import type { ProposalOnPage } from '../../store/context/proposals.ts';
import { authorOf } from '../authors.ts';
import { checkMayTouch } from '../permissions.ts';
import type { Receipt } from '../receipt.ts';
import { composeUpdate, type Draft, isUnchanged, storeUpdate } from '../save.ts';
import type { Write } from '../write.ts';

export const MAX_PENDING_PER_PAGE = 50;

export function proposedReview({ caller, now }: Call): Frontmatter['review'] {
  return { state: 'proposed', generated: { by: caller.principal, at: toUtc(now) } };
}

export async function recordProposal(
  call: Call,
  records: ContextRecords,
  parts: Pick<ProposalOnPage, 'page' | 'note' | 'revision'>,
  notes: string[] = [],
): Promise<Receipt> {
  const author = authorOf(call.caller);
  const proposal = {
    ...parts,
    id: newId('rv'),
    state: 'proposed' as const,
    author,
    proposedAt: call.now,
  };
  await records.proposals.save(proposal);
  call.trail.count({ written: 1 });
  return receiptOf(call, proposal, notes);
}

/** The approved page stays what everybody reads until a reviewer approves this. */
export async function proposeRevision(
  call: Call,
  records: ContextRecords,
  page: Page,
  draft: Draft,
  { note, wantsReview: _, ...write }: Write,
): Promise<Receipt> {
  const content = composeProposal(call, page, draft);
  const revision = { content, baseUpdated: page.frontmatter.updated, write };

  const pending = await records.proposals.list({ page, state: 'proposed' }, MAX_PENDING_PER_PAGE);
  const repeated = pending.find(
    (other) =>
      isDeepStrictEqual(other.author, authorOf(call.caller)) &&
      JSON.stringify(other.revision?.write) === JSON.stringify(write),
  );
  if (repeated) {
    return receiptOf(call, repeated);
  }
  if (pending.length === MAX_PENDING_PER_PAGE) {
    const message = `${MAX_PENDING_PER_PAGE} proposals on this page wait for review; try again later`;
    throw new PcpError('too_large', message);
  }
  return recordProposal(call, records, { page, note, revision });
}

/** Its author may go on working on a proposed page. A new id keeps a reviewer from approving unseen text. */
export async function amendProposedPage(
  call: Call,
  records: ContextRecords,
  page: Page,
  draft: Draft,
  { note }: Write,
): Promise<Receipt> {
  const [proposal] = await records.proposals.list({ page }, 1);
  if (!proposal || !isDeepStrictEqual(proposal.author, authorOf(call.caller))) {
    const message = 'that path is taken by a page that waits for review; choose another, or wait';
    throw new PcpError('conflict', message);
  }
  if (isUnchanged(page, draft)) {
    return receiptOf(call, proposal);
  }
  const amended = await storeUpdate(call, records, page, composeProposal(call, page, draft));
  await records.proposals.removeAllOn(page);
  return recordProposal(call, records, { page: amended, note: note ?? proposal.note });
}

function composeProposal(call: Call, page: Page, draft: Draft): PageContent {
  const frontmatter = { ...draft.frontmatter, review: proposedReview(call) };
  const content = composeUpdate(call, page, { ...draft, frontmatter }, authorOf(call.caller));
  if (partitionOf(content.frontmatter) !== partitionOf(page.frontmatter)) {
    throw new PcpError('forbidden', 'a proposal cannot move a page to another partition');
  }
  checkMayTouch(call.caller, content.frontmatter);
  return content;
}

function receiptOf(call: Call, { id, page }: ProposalOnPage, notes: string[] = []): Receipt {
  call.trail.category('review');
  call.trail.object(id);
  return withoutAbsent({
    path: page.path,
    id: page.frontmatter.id,
    applied: false,
    change: 'proposed' as const,
    updated: page.frontmatter.updated,
    review_state: 'proposed' as const,
    revision: id,
    target_exists: isApproved(page.frontmatter),
    notes: [
      'Not applied: it is a proposal, and takes effect once a reviewer approves it.',
      ...notes,
    ],
  });
}
