import type { IndexStorage } from './index/index-keeper.ts';
import { Pace } from './index/pace.ts';
import { MAX_SEGMENT_SIZE, SEGMENT_FORMAT, type Segment } from './index/segment.ts';
import { SegmentBuilder } from './index/segment-builder.ts';
import { toBytes } from './index/segment-bytes.ts';

const PAGES_PER_READ = 128;

/**
 * Stores segments for the end of the change log, where no process has stored any yet. It holds one
 * at a time and loads none, so its memory does not grow with the context.
 */
export async function indexAhead(storage: IndexStorage, signal?: AbortSignal): Promise<void> {
  const { records } = storage;
  const last = await records.lastChange();
  for (let after = 0; !signal?.aborted; ) {
    // A server may be doing the same, and be further on.
    const stored = await records.segments.ranges(SEGMENT_FORMAT);
    after = Math.max(after, stored.at(-1)?.last ?? 0);
    if (after >= last) {
      return;
    }
    const { range, data } = await firstSegment(records, after, last);
    const content = { pageKeys: data.pages.key, bytes: toBytes(data) };
    await storage.write(({ segments }) => segments.save(SEGMENT_FORMAT, range, content));
    after = range.last;
  }
}

/** A page that changes meanwhile moves beyond `last`, so none comes up twice. */
async function firstSegment(
  records: IndexStorage['records'],
  after: number,
  last: number,
): Promise<Segment> {
  const builder = new SegmentBuilder(new Pace());
  for (let read = after; ; ) {
    const changes = await records.changes({ after: read, last }, PAGES_PER_READ);
    for (const change of changes) {
      if (builder.size >= MAX_SEGMENT_SIZE) {
        return builder.finish({ after, last: read });
      }
      await builder.add(change);
      read = change.change;
    }
    if (changes.length < PAGES_PER_READ) {
      return builder.finish({ after, last });
    }
  }
}
