import { uint } from './columns.ts';
import type { Pace } from './pace.ts';
import {
  COUNT_BITS,
  countOf,
  entriesAt,
  MAX_COUNT,
  MAX_PACKED_BYTES,
  type Postings,
  pack,
  rowOf,
} from './postings.ts';
import { packStrings, stringAt } from './string-table.ts';

/** Takes rows in rising order. */
export class PostingsBuilder {
  readonly #lists = new Map<string, number[]>();
  #entryCount = 0;

  add(row: number, terms: readonly string[]): void {
    for (const term of terms) {
      const list = this.#lists.get(term);
      const last = list?.at(-1);
      if (!list || last === undefined || rowOf(last) !== row) {
        this.#append(term, (row << COUNT_BITS) + 1, list);
      } else if (countOf(last) < MAX_COUNT) {
        list[list.length - 1] = last + 1;
      }
    }
  }

  /** `newRows` renumbers the source's rows. Those that it maps to -1 leave no trace. */
  async copy(source: Postings, newRows: Int32Array, pace: Pace): Promise<void> {
    for (let position = 0; position < source.offsets.length - 1; position++) {
      const term = stringAt(source.terms, position);
      const entries = entriesAt(source, position);
      let list = this.#lists.get(term);
      for (let index = 0; index < entries.length; index++) {
        const entry = uint(entries, index);
        const row = newRows[rowOf(entry)] ?? -1;
        if (row >= 0) {
          list = this.#append(term, (row << COUNT_BITS) + countOf(entry), list);
        }
      }
      if (pace.isDue) {
        await pace.rest();
      }
    }
  }

  async finish(pace: Pace): Promise<Postings> {
    const terms = [...this.#lists.keys()].sort();
    const room = new Uint8Array(this.#entryCount * MAX_PACKED_BYTES);
    const offsets = new Uint32Array(terms.length + 1);
    for (const [position, term] of terms.entries()) {
      offsets[position + 1] = pack(this.#lists.get(term) ?? [], room, uint(offsets, position));
      if (pace.isDue) {
        await pace.rest();
      }
    }
    return { terms: packStrings(terms), offsets, packed: room.slice(0, offsets.at(-1)) };
  }

  /** Most terms occur once, and a first `push` would make room for seventeen. */
  #append(term: string, entry: number, list: number[] | undefined): number[] {
    this.#entryCount++;
    if (list) {
      list.push(entry);
      return list;
    }
    const started = [entry];
    this.#lists.set(term, started);
    return started;
  }
}
