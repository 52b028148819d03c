import { MAX_RESULT_BYTES } from '../pcp/limits.ts';

/** For a result's notes, notice and cursor. */
const RESERVED_BYTES = 1500;

/** The room that is left in one tool result. */
export class ResultRoom {
  #bytes = MAX_RESULT_BYTES - RESERVED_BYTES;

  /** Takes room for a value, if there is enough. */
  take(value: object): boolean {
    const bytes = Buffer.byteLength(JSON.stringify(value)) + 1;
    if (bytes > this.#bytes) {
      return false;
    }
    this.#bytes -= bytes;
    return true;
  }

  /** The leading items that fit. The first is always among them, so that paging moves on. */
  takeLeading<Item>(items: readonly Item[], shown: (item: Item) => object): Item[] {
    const end = items.findIndex((item, index) => !this.take(shown(item)) && index > 0);
    return items.slice(0, end < 0 ? undefined : end);
  }
}
