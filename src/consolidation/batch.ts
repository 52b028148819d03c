import { startWithin, textSize } from '../pcp/text-size.ts';
import type { Audience, ConsolidationRecords } from '../store/context/consolidation.ts';
import type { Page } from '../store/context/page-sealing.ts';

const MAX_PAGES = 20;
/** With the instructions and the answer, this fits the 4,096 tokens that small servers allow. */
const MAX_BYTES = 10_000;
/** About what the element around a page takes. */
const FRAME_BYTES = 150;

export interface Source {
  page: Page;
  /** Its title and body, or as much of them as a batch holds. */
  text: string;
  isCut: boolean;
}

export interface Batch {
  sources: Source[];
  /** The audience's mark before and after it. */
  after: number;
  last: number;
  hasMore: boolean;
}

/** The next pages that are new or have changed since the last run. */
export async function nextBatch(records: ConsolidationRecords, audience: Audience): Promise<Batch> {
  const after = await records.markOf(audience);
  const changed = await records.changedAfter(audience, after, MAX_PAGES + 1);
  const batch: Batch = { sources: [], after, last: after, hasMore: changed.length > MAX_PAGES };
  let room = MAX_BYTES;
  for (const { page, change } of changed.slice(0, MAX_PAGES)) {
    if (isRawMemory(page)) {
      const source = toSource(page);
      room -= textSize(source.text) + FRAME_BYTES;
      if (room < 0 && batch.sources.length > 0) {
        return { ...batch, hasMore: true };
      }
      batch.sources.push(source);
    }
    batch.last = change;
  }
  return batch;
}

function isRawMemory({ frontmatter: { source, lifecycle } }: Page): boolean {
  return source?.origin !== 'consolidation' && lifecycle !== 'stale' && lifecycle !== 'archived';
}

function toSource(page: Page): Source {
  const whole = `${page.frontmatter.title}\n\n${page.body}`;
  const text = startWithin(whole, MAX_BYTES - FRAME_BYTES);
  return { page, text, isCut: text.length < whole.length };
}
