// Every page has about three names, and as text they would be a third of a segment. So each is one
// number: 48 bits of its hash, then its page's row. Among a million pages, one look in a hundred
// million finds a page that merely shares the hash.
import { nameKey } from '../../pcp/links.ts';
import { hashText } from '../text/passages.ts';

/** Sorted. */
export type NameTable = BigUint64Array;

const ROW_BITS = 16n;
const ROW_MASK = (1n << ROW_BITS) - 1n;

/** What a name is looked up by. */
export function nameCode(name: string): bigint {
  return BigInt(hashText(nameKey(name))) << ROW_BITS;
}

/** In rising order. */
export function rowsNamed(table: NameTable, code: bigint): number[] {
  let at = 0;
  for (let end = table.length; at < end; ) {
    const middle = (at + end) >>> 1;
    if ((table[middle] as bigint) < code) {
      at = middle + 1;
    } else {
      end = middle;
    }
  }
  const rows: number[] = [];
  for (; at < table.length && (table[at] as bigint) <= code + ROW_MASK; at++) {
    rows.push(Number((table[at] as bigint) & ROW_MASK));
  }
  return rows;
}

export class NameTableBuilder {
  readonly #entries: bigint[] = [];

  add(row: number, names: readonly string[]): void {
    for (const name of names) {
      this.#entries.push(nameCode(name) + BigInt(row));
    }
  }

  /** `newRows` renumbers the source's rows. Those that it maps to -1 leave no trace. */
  copy(source: NameTable, newRows: Int32Array): void {
    for (const entry of source) {
      const row = newRows[Number(entry & ROW_MASK)] ?? -1;
      if (row >= 0) {
        this.#entries.push((entry & ~ROW_MASK) + BigInt(row));
      }
    }
  }

  finish(): NameTable {
    return BigUint64Array.from(this.#entries).sort();
  }
}
