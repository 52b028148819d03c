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

/** By code units, so that the order is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Where each list starts when they are laid end to end, and where the last one ends. */
export function offsetsOf(lists: readonly { length: number }[]): Uint32Array {
  const offsets = new Uint32Array(lists.length + 1);
  let total = 0;
  lists.forEach((list, index) => {
    total += list.length;
    offsets[index + 1] = total;
  });
  return offsets;
}
