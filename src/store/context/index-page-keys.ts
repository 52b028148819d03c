const KEY_BYTES = 8;

/** Each stored part of the index lists its pages unsealed, so a purge opens only what it must. */
export function packPageKeys(keys: Iterable<number>): Buffer {
  return Buffer.from(Float64Array.from(new Set(keys)).buffer);
}

export function holdsAny(packed: Buffer, keys: ReadonlySet<number>): boolean {
  for (let offset = 0; offset + KEY_BYTES <= packed.length; offset += KEY_BYTES) {
    if (keys.has(packed.readDoubleLE(offset))) {
      return true;
    }
  }
  return false;
}
