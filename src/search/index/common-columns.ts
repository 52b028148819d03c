// In most segments no page expires, and each is at its first version. Columns like those are not
// stored, and all segments share one array for each.
import { isDeepStrictEqual } from 'node:util';
import { MAX_SEGMENT_SIZE } from './segment.ts';

/** A column of offsets has one more cell than there are rows. */
const LONGEST = MAX_SEGMENT_SIZE + 1;

const filledWith = (value: number) => new Float64Array(LONGEST).fill(value);

const COLUMNS = {
  zeros: filledWith(0),
  ones: filledWith(1),
  always: filledWith(-Infinity),
  never: filledWith(Infinity),
  rows: new Uint32Array(LONGEST).map((_, row) => row),
};

export type CommonName = keyof typeof COLUMNS;

/** Never write to it. */
export function commonColumn(name: CommonName, length: number): Float64Array | Uint32Array {
  return COLUMNS[name].subarray(0, length);
}

export function commonNameOf(column: ArrayLike<unknown>): CommonName | undefined {
  const names = Object.keys(COLUMNS) as CommonName[];
  return names.find((name) => isDeepStrictEqual(column, commonColumn(name, column.length)));
}
