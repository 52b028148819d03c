import type { StoredVector } from '../../store/context/index-vectors.ts';
import type { VectorTable } from '../vectors/vector-table.ts';
import { cell, uint } from './columns.ts';
import { FLAGS } from './page-facts.ts';
import { factOf, NO_SLOT, type PageRef, passagesOf, type Segment } from './segment.ts';

/** The objects around an index, however small it is. */
const OVERHEAD_BYTES = 32_768;

/**
 * One context's index in memory, for one epoch. It holds every page, whoever may read it. Each
 * method leaves it whole, so a query that does not wait sees exactly one row for each page.
 */
export class ContextIndex {
  /** In the order of the change log. */
  readonly segments: Segment[] = [];

  constructor(
    readonly epoch: number,
    /** Undefined when the embedder is off. */
    readonly vectors: VectorTable | undefined,
  ) {}

  get lastChange(): number {
    return this.segments.at(-1)?.range.last ?? 0;
  }

  /** An estimate, which counts the vectors that are yet to be loaded. */
  get bytes(): number {
    let bytes = OVERHEAD_BYTES;
    let passages = 0;
    for (const segment of this.segments) {
      bytes += segment.bytes;
      passages += segment.passageCount;
    }
    return bytes + (this.vectors?.bytesFor(passages) ?? 0);
  }

  find(key: number): PageRef | undefined {
    for (const segment of this.segments) {
      const row = segment.rowOf(key);
      if (row !== undefined && !segment.superseded[row]) {
        return { segment, row };
      }
    }
    return undefined;
  }

  /** Where two segments hold a page, the later change wins. */
  append(segment: Segment): void {
    // A key is the number of the page's first change, so most rows need no looking up.
    const { lastChange } = this;
    for (let row = 0; row < segment.pageCount; row++) {
      if (cell(segment.data.pages.key, row) > lastChange) {
        continue;
      }
      const page = { segment, row };
      const known = this.find(factOf(page, 'key'));
      if (known && factOf(known, 'change') >= factOf(page, 'change')) {
        segment.superseded[row] = 1;
      } else if (known) {
        known.segment.superseded[known.row] = 1;
        known.segment.revision++;
        this.#handOverVectors(known, page);
      }
    }
    this.segments.push(segment);
  }

  /** Hides a page that was damaged after it was indexed, until it next changes. */
  drop(key: number): void {
    const page = this.find(key);
    if (page) {
      const { pages } = page.segment.data;
      pages.flags = pages.flags.with(page.row, FLAGS.gone);
      page.segment.revision++;
    }
  }

  /** Swaps neighbours for their merger, allowing for what has changed while it was being made. */
  replace(sources: readonly Segment[], merged: Segment): void {
    merged.superseded.fill(1);
    for (const source of sources) {
      const { pages, firstPassage } = source.data;
      for (let row = 0; row < source.pageCount; row++) {
        const newRow = source.superseded[row] ? undefined : merged.rowOf(cell(pages.key, row));
        if (newRow !== undefined) {
          const slots = source.slots.subarray(firstPassage[row], firstPassage[row + 1]);
          merged.slots.set(slots, merged.data.firstPassage[newRow]);
          merged.superseded[newRow] = 0;
        }
      }
    }
    const first = this.segments.findIndex((segment) => sources.includes(segment));
    this.segments.splice(first, sources.length, merged);
  }

  /** Gives a vector to the passages that it was made for. False if the page has none any more. */
  attach(vector: StoredVector): boolean {
    const page = this.find(vector.pageKey);
    if (!page || !this.vectors) {
      return false;
    }
    const { slots, data } = page.segment;
    const end = uint(data.firstPassage, page.row + 1);
    let isWanted = false;
    for (let passage = uint(data.firstPassage, page.row); passage < end; passage++) {
      if (data.passages.hash[passage] === vector.hash) {
        isWanted = true;
        if (slots[passage] === NO_SLOT) {
          slots[passage] = this.vectors.add(vector);
        }
      }
    }
    return isWanted;
  }

  /** Passages whose text an edit has left alone keep their vectors. */
  #handOverVectors(from: PageRef, to: PageRef): void {
    const { vectors } = this;
    if (!vectors) {
      return;
    }
    const old = passagesOf(from).filter((passage) => from.segment.slots[passage] !== NO_SLOT);
    const slotOfHash = new Map(
      old.map((passage) => [from.segment.data.passages.hash[passage], from.segment.slots[passage]]),
    );
    for (const passage of passagesOf(to)) {
      const slot = slotOfHash.get(to.segment.data.passages.hash[passage]);
      to.segment.slots[passage] = slot === undefined ? NO_SLOT : vectors.duplicate(slot);
    }
    for (const passage of old) {
      vectors.release(from.segment.slots[passage] ?? NO_SLOT);
      from.segment.slots[passage] = NO_SLOT;
    }
  }
}
