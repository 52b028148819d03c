import { z } from 'zod';
import { type Caller, hasRight } from '../../access/caller.ts';
import type { Call } from '../../access/operation.ts';
import { openCursor, sealCursor } from '../../access/sealed-cursor.ts';
import { cursorSchema } from '../../pcp/names.ts';
import { partitionOf } from '../../pcp/page-summary.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { PageWalk } from '../../store/context/pages.ts';
import { commitPages, type MemoryServices } from '../commit.ts';

/** Few enough to keep a transaction short. */
const PAGES_PER_CALL = 100;

export const batchKeys = {
  /** Counts, and changes nothing. */
  dry_run: z.boolean().default(false),
  cursor: cursorSchema.optional(),
};

/** What one call did. Call again with `next_cursor` until there is none. */
export const tallySchema = z.object({
  pages: z.int(),
  /** Pages that were meant too, but stay as they are. */
  skipped: z.int(),
  next_cursor: z.string().optional(),
});

export type Tally = z.infer<typeof tallySchema>;

/** Paths and authors are sealed, so a bulk change looks at the pages in turn. */
export async function nextBatch(
  { caller }: Call,
  records: ContextRecords,
  walk: PageWalk,
  cursor: string | undefined,
): Promise<{ batch: Page[]; next_cursor?: string }> {
  const after = cursor === undefined ? 0 : openCursor(caller, 'pages', cursor);
  const batch = await records.pages.walk(walk, after, PAGES_PER_CALL);
  const last = batch[PAGES_PER_CALL - 1];
  return { batch, ...(last && { next_cursor: sealCursor(caller, 'pages', last.key) }) };
}

export interface BulkChange {
  walk: PageWalk;
  isMeant(page: Page): boolean;
  /** False where this page cannot be changed. */
  apply(records: ContextRecords, page: Page): Promise<boolean>;
  countsAs: 'deleted' | 'written';
}

export function changeBatch(
  call: Call,
  services: MemoryServices,
  { dry_run, cursor }: { dry_run: boolean; cursor?: string },
  change: BulkChange,
): Promise<Tally> {
  async function work(records: ContextRecords): Promise<Tally> {
    const { batch, ...position } = await nextBatch(call, records, change.walk, cursor);
    const meant = batch.filter(change.isMeant);
    let pages = 0;
    for (const page of meant) {
      if (mayChange(call.caller, page) && (dry_run || (await change.apply(records, page)))) {
        call.trail.page(page);
        pages += 1;
      }
    }
    call.trail.count({ [change.countsAs]: dry_run ? 0 : pages });
    return { pages, skipped: meant.length - pages, ...position };
  }
  return dry_run ? work(call.records) : commitPages(call, services, work);
}

function mayChange(caller: Caller, { frontmatter }: Page): boolean {
  return hasRight(caller, partitionOf(frontmatter), 'write');
}
