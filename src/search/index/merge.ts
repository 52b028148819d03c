import type { ContextIndex } from './context-index.ts';
import { Pace } from './pace.ts';
import { MAX_SEGMENT_SIZE, type Segment } from './segment.ts';
import { SegmentBuilder } from './segment-builder.ts';

/** Merges neighbours until each outweighs all after it together, which keeps segments few. */
export async function mergeSegments(index: ContextIndex): Promise<void> {
  const pace = new Pace();
  // Segments that arrive meanwhile wait for the next call, so that this one ends.
  const end = index.lastChange;
  for (;;) {
    const sources = nextMerge(index.segments.filter(({ range }) => range.last <= end));
    if (!sources) {
      return;
    }
    const builder = new SegmentBuilder(pace);
    for (const source of sources) {
      await builder.copy(source);
    }
    const after = Math.min(...sources.map(({ range }) => range.after));
    const last = Math.max(...sources.map(({ range }) => range.last));
    index.replace(sources, await builder.finish({ after, last }));
  }
}

/** The newest run that fits a segment, and whose first is no larger than the others together. */
function nextMerge(segments: readonly Segment[]): Segment[] | undefined {
  const sizes = segments.map(currentSize);
  for (let end = segments.length; end > 1; end--) {
    let start = end - 1;
    let total = 0;
    for (let at = end - 1; at >= 0 && total + (sizes[at] ?? 0) <= MAX_SEGMENT_SIZE; at--) {
      const size = sizes[at] ?? 0;
      if (size <= Math.max(total, 1)) {
        start = at;
      }
      total += size;
    }
    if (end - start > 1) {
      return segments.slice(start, end);
    }
  }
  return undefined;
}

/** An estimate of what would be left of it. So a segment of edited pages is merged away in time. */
function currentSize({ size, pageCount, superseded }: Segment): number {
  let current = pageCount;
  for (let row = superseded.indexOf(1); row >= 0; row = superseded.indexOf(1, row + 1)) {
    current--;
  }
  return pageCount && Math.ceil((size * current) / pageCount);
}
