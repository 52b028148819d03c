import { uint } from './columns.ts';

/** Many strings in one buffer, so that loading neither parses them nor makes an object for each. */
export interface StringTable {
  /** Code units, of one byte each if all of them fit. UTF-8 would sort in another order. */
  bytes: Buffer;
  isWide: boolean;
  /** In code units. One more than there are strings. */
  offsets: Uint32Array;
}

const BEYOND_LATIN_1 = /[\u0100-\uffff]/;

export function packStrings(strings: readonly string[]): StringTable {
  const text = strings.join('');
  const isWide = BEYOND_LATIN_1.test(text);
  // Not `Buffer.from`, whose small buffers each keep a shared pool alive.
  const bytes = Buffer.alloc(isWide ? 2 * text.length : text.length);
  bytes.write(text, isWide ? 'utf16le' : 'latin1');
  return { bytes, isWide, offsets: offsetsOf(strings) };
}

export function stringAt({ bytes, isWide, offsets }: StringTable, index: number): string {
  const start = uint(offsets, index);
  const end = uint(offsets, index + 1);
  return isWide
    ? bytes.toString('utf16le', 2 * start, 2 * end)
    : bytes.toString('latin1', start, end);
}

/** As `stringAt(table, index).startsWith(prefix)`, without making a string. */
export function startsWith(table: StringTable, index: number, prefix: string): boolean {
  return lengthAt(table, index) >= prefix.length && firstDifference(table, index, prefix) === 0;
}

/** As `stringAt(table, index) === other`, without making a string. */
export function equals(table: StringTable, index: number, other: string): boolean {
  return lengthAt(table, index) === other.length && firstDifference(table, index, other) === 0;
}

/** In a sorted table: where the first string is that does not come before `wanted`. */
export function firstFrom(table: StringTable, wanted: string): number {
  let low = 0;
  for (let high = table.offsets.length - 1; low < high; ) {
    const middle = (low + high) >>> 1;
    const order = firstDifference(table, middle, wanted) || lengthAt(table, middle) - wanted.length;
    if (order < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/** By code units, so that the order is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function lengthAt({ offsets }: StringTable, index: number): number {
  return uint(offsets, index + 1) - uint(offsets, index);
}

/** Negative if the table's string comes first, and 0 if one of the two begins the other. */
function firstDifference(table: StringTable, index: number, other: string): number {
  const start = uint(table.offsets, index);
  const length = Math.min(lengthAt(table, index), other.length);
  for (let at = 0; at < length; at++) {
    const difference = unitAt(table, start + at) - other.charCodeAt(at);
    if (difference !== 0) {
      return difference;
    }
  }
  return 0;
}

function unitAt({ bytes, isWide }: StringTable, at: number): number {
  return isWide ? bytes.readUInt16LE(2 * at) : (bytes[at] as number);
}

/** Where each list starts when they are laid end to end, and where the last one ends. */
function offsetsOf(lists: readonly { length: number }[]): Uint32Array {
  const offsets = new Uint32Array(lists.length + 1);
  let total = 0;
  lists.forEach((list, index) => {
    total += list.length;
    offsets[index + 1] = total;
  });
  return offsets;
}
