import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { isApproved, isPastExpiry, isSensitive, partitionOf } from '../pcp/page-summary.ts';
import { MINUTE } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { authorOf } from './authors.ts';
import { showsEdit } from './body-edits.ts';
import { holdsCredential } from './credentials.ts';
import { becomesProposal, checkMayTouch } from './permissions.ts';
import { type Receipt, receiptFor } from './receipt.ts';
import { amendProposedPage, proposeRevision } from './review/proposing.ts';
import { type Draft, isUnchanged, pathIsTaken, updatePage } from './save.ts';
import { draftOf, keysDropped, signed, type Write } from './write.ts';

export const REPLACED_NOTE =
  'This replaced a page. Its earlier text is in its history. To add, use mode append.';

/** How long after a change the same edit counts as a retry of it. */
const RETRY_WINDOW = 5 * MINUTE;

/** Applies a write to the page that is at its path, or proposes to. */
export async function rewrite(
  call: Call,
  records: ContextRecords,
  page: Page,
  write: Write,
): Promise<Receipt> {
  const { caller } = call;
  call.trail.page(page);
  checkTarget(page, write);
  const isProposal = becomesProposal(
    caller,
    partitionOf(page.frontmatter),
    write.wantsReview ?? false,
  );
  checkMayTouch(caller, page.frontmatter);

  const isRetry = isRetriedEdit(call, page, write);
  const draft = draftOf(
    page,
    isRetry ? { ...write, mode: 'append', body: '', find: undefined } : write,
  );
  const changesNothing = isUnchanged(page, draft);
  if (write.mode === 'create' && !changesNothing) {
    throw pathIsTaken();
  }
  checkDestroysNothing(call, page, draft, write);

  if (!isApproved(page.frontmatter)) {
    return amendProposedPage(call, records, page, draft, write);
  }
  // A write that needs review is reported as applied only if it is one that was approved (PCP §5.4).
  if (changesNothing && !write.wantsReview && (!isProposal || wroteLast(call, page))) {
    const notes = isRetry ? ['That text was just added. To repeat it, give expected_updated.'] : [];
    return receiptFor(page, 'unchanged', notes);
  }
  const signedDraft = signed(draft, page, write, authorOf(caller));
  if (isProposal) {
    return proposeRevision(call, records, page, signedDraft, write);
  }
  const saved = await updatePage(call, records, page, signedDraft);
  return receiptFor(
    saved,
    write.mode === 'replace' ? 'replaced' : 'edited',
    notesOn(page, saved, write),
  );
}

function checkTarget(page: Page, { path, expected_updated }: Write): void {
  if (page.path !== path) {
    // A page that the caller cannot read never gets this far.
    const message = `that path is taken by ${page.path}, which differs only in case; write to that`;
    throw new PcpError('conflict', message);
  }
  if (expected_updated && Date.parse(expected_updated) !== Date.parse(page.frontmatter.updated)) {
    throw new PcpError('conflict', 'the page has changed since; read it again, then write');
  }
}

function wroteLast({ caller }: Call, page: Page): boolean {
  return isDeepStrictEqual(page.writer, authorOf(caller));
}

function isRetriedEdit(call: Call, page: Page, write: Write): boolean {
  return (
    write.expected_updated === undefined &&
    call.now - Date.parse(page.frontmatter.updated) < RETRY_WINDOW &&
    wroteLast(call, page) &&
    showsEdit(page.body, write)
  );
}

/** A slip must not erase text, and an expiry in the past would take the history with it. */
function checkDestroysNothing(call: Call, page: Page, draft: Draft, write: Write): void {
  const newText = write.mode === 'replace_section' ? write.body : draft.body;
  if (newText.trim() === '' && page.body.trim() !== '' && !write.clear.includes('body')) {
    throw invalidInput([
      'body: is blank and would erase text; to change only the frontmatter use mode append, or ' +
        'to erase the text add "body" to clear',
    ]);
  }
  if (isPastExpiry(draft.frontmatter, call.now)) {
    throw invalidInput([
      'expires: has passed, so the page and its history would be gone for good; for a fact that ' +
        'stopped being true use valid_until, or delete the page',
    ]);
  }
}

function notesOn(before: Page, after: Page, write: Write): string[] {
  const notes: string[] = [];
  if (write.mode === 'replace') {
    notes.push(REPLACED_NOTE);
  }
  const dropped = keysDropped(before, write);
  if (dropped.length > 0) {
    notes.push(`Removed from the frontmatter, as you left them out: ${dropped.join(', ')}.`);
  }
  if (!isSensitive(after.frontmatter) && holdsCredential(write.body)) {
    notes.push('The text seems to hold a password or key, and this page is not marked sensitive.');
  }
  return notes;
}
