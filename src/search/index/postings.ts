import { uint } from './columns.ts';
import { equals, firstFrom, type StringTable, stringAt } from './string-table.ts';

/** An entry is one number: a row in the high bits, and how often it holds the term in the low. */
export const COUNT_BITS = 8;
export const MAX_COUNT = 2 ** COUNT_BITS - 1;

export const rowOf = (entry: number): number => entry >>> COUNT_BITS;
export const countOf = (entry: number): number => entry & MAX_COUNT;

/**
 * For each term, in sorted order, the rows that hold it, in rising order. Each is packed as one
 * number, seven bits to a byte: its distance from the last row, then three bits for its count. A count
 * that needs more is 0 there, and follows in a byte. A common term so takes one byte for a row.
 */
export interface Postings {
  terms: StringTable;
  offsets: Uint32Array;
  packed: Uint8Array;
}

const SMALL_BITS = 3;
const MAX_SMALL = 2 ** SMALL_BITS - 1;
const NO_ENTRIES = new Uint32Array(0);
/** One for all, since allocating would cost more than unpacking. */
let unpacked = new Uint32Array(1024);

/** The first `limit` entries of a term. They hold only until the next call. */
export function entriesOf(postings: Postings, term: string, limit = Infinity): Uint32Array {
  const position = firstFrom(postings.terms, term);
  const isKnown = position < postings.offsets.length - 1;
  return isKnown && equals(postings.terms, position, term)
    ? entriesAt(postings, position, limit)
    : NO_ENTRIES;
}

/** The terms that start with `prefix`, each with entries that hold only until the next is taken. */
export function* termsFrom(postings: Postings, prefix: string): Generator<[string, Uint32Array]> {
  const { terms, offsets } = postings;
  for (let position = firstFrom(terms, prefix); position < offsets.length - 1; position++) {
    const term = stringAt(terms, position);
    if (!term.startsWith(prefix)) {
      return;
    }
    yield [term, entriesAt(postings, position)];
  }
}

export function entriesAt({ offsets, packed }: Postings, position: number, limit = Infinity) {
  // `| 0` keeps V8 on plain integers.
  let at = uint(offsets, position) | 0;
  const end = uint(offsets, position + 1) | 0;
  const most = Math.min(end - at, limit) | 0;
  if (unpacked.length < most) {
    unpacked = new Uint32Array(2 * most);
  }
  const entries = unpacked;
  let length = 0;
  for (let row = 0; at < end && length < most; length++) {
    let step = packed[at++] as number;
    if (step >= 0x80) {
      step &= 0x7f;
      for (let shift = 7, byte = 0x80; byte >= 0x80; shift += 7) {
        byte = packed[at++] as number;
        step |= (byte & 0x7f) << shift;
      }
    }
    row = (row + (step >> SMALL_BITS)) | 0;
    entries[length] = (row << COUNT_BITS) | (step & MAX_SMALL || (packed[at++] as number));
  }
  return entries.subarray(0, length);
}

/** Room for a step of 28 bits, and a count. */
export const MAX_PACKED_BYTES = 5;

/** The reverse of `entriesAt`. Writes from `start` on, and gives where it has ended. */
export function pack(entries: readonly number[], packed: Uint8Array, start: number): number {
  let at = start;
  let lastRow = 0;
  for (const entry of entries) {
    const isSmall = countOf(entry) <= MAX_SMALL;
    let step = ((rowOf(entry) - lastRow) << SMALL_BITS) | (isSmall ? countOf(entry) : 0);
    for (; step >= 0x80; step >>>= 7) {
      packed[at++] = step | 0x80;
    }
    packed[at++] = step;
    if (!isSmall) {
      packed[at++] = countOf(entry);
    }
    lastRow = rowOf(entry);
  }
  return at;
}
