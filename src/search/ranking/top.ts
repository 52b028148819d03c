import { cell } from '../index/columns.ts';
import { factOf, type PageRef, pathOf } from '../index/segment.ts';
import { compareText } from '../index/string-table.ts';

/** Breaks ties by what a caller can see: never by key, change or row. */
export function newestFirst(a: PageRef, b: PageRef): number {
  return factOf(b, 'updated') - factOf(a, 'updated') || compareText(pathOf(a), pathOf(b));
}

/** Keeps the first `count` of many items without sorting them all. */
export class Top<Item> {
  #items: Item[] = [];
  /** An item that comes after this one cannot be among the first. */
  cutoff: Item | undefined;

  constructor(
    private readonly count: number,
    private readonly compare: (a: Item, b: Item) => number,
  ) {}

  /** False if it is known already that the item is not among the first. */
  offer(item: Item): boolean {
    if (this.cutoff !== undefined && this.compare(item, this.cutoff) > 0) {
      return false;
    }
    if (this.#items.push(item) >= 2 * this.count) {
      this.#items = this.inOrder();
      this.cutoff = this.#items.at(-1);
    }
    return true;
  }

  inOrder(): Item[] {
    return this.#items.sort(this.compare).slice(0, this.count);
  }
}

export function highestOf(values: Float64Array, start = 0, end = values.length): number {
  let best = 0;
  for (let index = start; index < end; index++) {
    const value = cell(values, index);
    if (value > best) {
      best = value;
    }
  }
  return best;
}
