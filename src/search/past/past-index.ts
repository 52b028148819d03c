import type { HistoryRecords } from '../../store/context/history.ts';
import { cell } from '../index/columns.ts';
import { ContextIndex } from '../index/context-index.ts';
import { Pace } from '../index/pace.ts';
import { factOf, MAX_SEGMENT_SIZE, NO_SLOT, passagesOf, Segment } from '../index/segment.ts';
import { SegmentBuilder } from '../index/segment-builder.ts';

/** These segments are never stored or merged, so they need no place in the change log. */
const NO_RANGE = { after: 0, last: 0 };

/**
 * The index as it would have been at one instant, for one request. Pages that have not changed since
 * keep their rows, and the former states of the others are indexed afresh.
 */
export class PastIndex {
  readonly #former: Segment[] = [];
  readonly #formerKeys = new Set<number>();
  #lastChange = 0;

  constructor(
    private readonly live: ContextIndex,
    private readonly history: HistoryRecords,
    private readonly instant: number,
  ) {}

  /** Other requests move the live index on, and a page that they change becomes a former state. */
  async catchUp(): Promise<void> {
    while (!this.isLevel) {
      const after = this.#lastChange;
      this.#lastChange = this.live.lastChange;
      await this.#addFormerStates(after);
    }
  }

  get isLevel(): boolean {
    return this.#lastChange === this.live.lastChange;
  }

  /**
   * Holds only until the next `await`, since it borrows the live index's vectors. `ownSlots` has, by
   * hash, those of text that the pages no longer hold.
   */
  view(ownSlots: ReadonlyMap<number, number> = new Map()): {
    whole: ContextIndex;
    former: ContextIndex;
  } {
    for (const segment of this.#former) {
      this.#lendVectors(segment, ownSlots);
    }
    const unchanged = this.live.segments.map((segment) => this.#withoutChanged(segment));
    return {
      whole: this.#indexOf([...unchanged, ...this.#former]),
      former: this.#indexOf(this.#former),
    };
  }

  async #addFormerStates(afterChange: number): Promise<void> {
    const pace = new Pace();
    let builder = new SegmentBuilder(pace);
    for await (const state of this.history.formerStates(afterChange)) {
      if (builder.size >= MAX_SEGMENT_SIZE) {
        this.#former.push(await builder.finish(NO_RANGE));
        builder = new SegmentBuilder(pace);
      }
      if (!this.#formerKeys.has(state.key)) {
        this.#formerKeys.add(state.key);
        await builder.add({ key: state.key, change: 0, state });
      }
    }
    if (builder.size > 0) {
      this.#former.push(await builder.finish(NO_RANGE));
    }
  }

  #withoutChanged(source: Segment): Segment {
    const segment = new Segment(source.range, source.data);
    segment.slots.set(source.slots);
    for (let row = 0; row < segment.pageCount; row++) {
      const page = { segment, row };
      // A first state is left to the selection, which goes by when it was recorded.
      const isLater = factOf(page, 'updated') > this.instant && factOf(page, 'version') > 1;
      if (source.superseded[row] || isLater || this.#formerKeys.has(factOf(page, 'key'))) {
        segment.superseded[row] = 1;
      }
    }
    return segment;
  }

  #lendVectors(segment: Segment, ownSlots: ReadonlyMap<number, number>): void {
    for (let row = 0; row < segment.pageCount; row++) {
      const page = { segment, row };
      const kept = this.#liveSlotsOf(factOf(page, 'key'));
      for (const passage of passagesOf(page)) {
        const hash = cell(segment.data.passages.hash, passage);
        segment.slots[passage] = ownSlots.get(hash) ?? kept.get(hash) ?? NO_SLOT;
      }
    }
  }

  #liveSlotsOf(key: number): Map<number | undefined, number | undefined> {
    const page = this.live.find(key);
    return new Map(
      page &&
        passagesOf(page).map((at) => [page.segment.data.passages.hash[at], page.segment.slots[at]]),
    );
  }

  #indexOf(segments: readonly Segment[]): ContextIndex {
    const index = new ContextIndex(this.live.epoch, this.live.vectors);
    index.segments.push(...segments);
    return index;
  }
}
