import type { Operation } from '../access/operation.ts';
import type { Services } from '../host/host.ts';
import type { Tally } from '../memory/bulk/batches.ts';
import { UNDO_DAYS } from '../pcp/limits.ts';
import { toUtc } from '../pcp/time.ts';
import { commandFor } from './advice.ts';
import type { Session } from './session.ts';

/** Runs a bulk operation batch after batch, and adds up what it did. */
export async function runToEnd<Input>(
  { run }: Session,
  operation: Operation<Input, Tally, Services>,
  input: object,
): Promise<Tally> {
  const total = { pages: 0, skipped: 0 };
  let cursor: string | undefined;
  do {
    const tally = await run(operation, { ...input, cursor });
    total.pages += tally.pages;
    total.skipped += tally.skipped;
    cursor = tally.next_cursor;
  } while (cursor);
  return total;
}

export function pageCount(count: number): string {
  return count === 1 ? '1 page' : `${count} pages`;
}

/** The advice for a bulk deletion that began at `started` and has just ended. */
export function howToUndo(session: Session, started: number, filter: string): string {
  const during = `${toUtc(started)}/${toUtc(session.host.clock())}`;
  return `To undo this within ${UNDO_DAYS} days: ${commandFor(session, `undelete --during ${during} ${filter}`)}`;
}
