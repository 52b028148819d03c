import type { Pace } from './pace.ts';
import { offsetsOf, packStrings, type StringTable, stringAt } from './string-table.ts';

/** An entry is one number: a row in the high bits, and how often it holds the term in the low. */
const COUNT_BITS = 8;
const MAX_COUNT = 2 ** COUNT_BITS - 1;
const NO_ENTRIES = new Uint32Array(0);

export const rowOf = (entry: number): number => entry >>> COUNT_BITS;
export const countOf = (entry: number): number => entry & MAX_COUNT;

/** For each term, in sorted order, the rows that hold it, in no order. */
export interface Postings {
  terms: StringTable;
  offsets: Uint32Array;
  entries: Uint32Array;
}

export function entriesOf({ terms, offsets, entries }: Postings, term: string): Uint32Array {
  let low = 0;
  let high = offsets.length - 2;
  while (low <= high) {
    const middle = (low + high) >>> 1;
    const found = stringAt(terms, middle);
    if (found === term) {
      return entries.subarray(offsets[middle], offsets[middle + 1]);
    }
    if (found < term) {
      low = middle + 1;
    } else {
      high = middle - 1;
    }
  }
  return NO_ENTRIES;
}

/** The terms that start with `prefix`, each with its entries. */
export function* termsFrom(postings: Postings, prefix: string): Generator<[string, Uint32Array]> {
  const { terms, offsets, entries } = postings;
  let low = 0;
  for (let high = offsets.length - 1; low < high; ) {
    const middle = (low + high) >>> 1;
    if (stringAt(terms, middle) < prefix) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  for (; low < offsets.length - 1 && stringAt(terms, low).startsWith(prefix); low++) {
    yield [stringAt(terms, low), entries.subarray(offsets[low], offsets[low + 1])];
  }
}

export class PostingsBuilder {
  readonly #lists = new Map<string, number[]>();

  /** All of a row's terms must be added before the next row's. */
  add(row: number, terms: readonly string[]): void {
    for (const term of terms) {
      const list = this.#listOf(term);
      const last = list.at(-1);
      if (last === undefined || rowOf(last) !== row) {
        list.push((row << COUNT_BITS) + 1);
      } else if (countOf(last) < MAX_COUNT) {
        list[list.length - 1] = last + 1;
      }
    }
  }

  /** `newRows` renumbers the source's rows. Those that it maps to -1 leave no trace. */
  async copy(source: Postings, newRows: Int32Array, pace: Pace): Promise<void> {
    const { terms, offsets, entries } = source;
    for (let term = 0; term < offsets.length - 1; term++) {
      let list: number[] | undefined;
      for (const entry of entries.subarray(offsets[term], offsets[term + 1])) {
        const row = newRows[rowOf(entry)] ?? -1;
        if (row >= 0) {
          list ??= this.#listOf(stringAt(terms, term));
          list.push((row << COUNT_BITS) + countOf(entry));
        }
      }
      if (pace.isDue) {
        await pace.rest();
      }
    }
  }

  finish(): Postings {
    const terms = [...this.#lists.keys()].sort();
    const lists = terms.map((term) => this.#listOf(term));
    const offsets = offsetsOf(lists);
    const entries = new Uint32Array(offsets.at(-1) ?? 0);
    lists.forEach((list, index) => {
      entries.set(list, offsets[index]);
    });
    return { terms: packStrings(terms), offsets, entries };
  }

  #listOf(term: string): number[] {
    let list = this.#lists.get(term);
    if (!list) {
      list = [];
      this.#lists.set(term, list);
    }
    return list;
  }
}
