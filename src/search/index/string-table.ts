import { uint } from './columns.ts';

/** Many strings as one, so that loading makes no object for each. */
export interface StringTable {
  text: string;
  /** One more than there are strings. */
  offsets: Uint32Array;
}

export function packStrings(strings: readonly string[]): StringTable {
  return { text: strings.join(''), offsets: offsetsOf(strings) };
}

export function stringAt({ text, offsets }: StringTable, index: number): string {
  return text.slice(offsets[index], offsets[index + 1]);
}

/** In a sorted table: where the first string is that does not come before `wanted`. */
export function firstFrom(table: StringTable, wanted: string): number {
  let low = 0;
  for (let high = table.offsets.length - 1; low < high; ) {
    const middle = (low + high) >>> 1;
    if (comesBefore(table, middle, wanted)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/** As `stringAt(table, index) < other`, without making a string. */
function comesBefore({ text, offsets }: StringTable, index: number, other: string): boolean {
  const start = uint(offsets, index);
  const length = uint(offsets, index + 1) - start;
  for (let at = 0; at < length && at < other.length; at++) {
    const difference = text.charCodeAt(start + at) - other.charCodeAt(at);
    if (difference !== 0) {
      return difference < 0;
    }
  }
  return length < other.length;
}

/** By code units, so that the order is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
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
