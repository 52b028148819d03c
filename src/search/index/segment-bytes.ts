// A stored segment is: the length of its outline (4 bytes), the outline as JSON, then its arrays,
// each at a multiple of eight bytes. So loading parses nothing for each page.
import { type CommonName, commonColumn, commonNameOf } from './common-columns.ts';
import type { SegmentData } from './segment.ts';

const LENGTH_BYTES = 4;
const ALIGNMENT = 8;

type Part = [buffer: ArrayBuffer, offset: number, length: number];

const VIEWS = {
  BigUint64Array: (...part: Part) => new BigUint64Array(...part),
  Buffer: (...part: Part) => Buffer.from(...part),
  Float64Array: (...part: Part) => new Float64Array(...part),
  Uint32Array: (...part: Part) => new Uint32Array(...part),
  Uint8Array: (...part: Part) => new Uint8Array(...part),
};

/** Stands for an array in the outline. */
interface Place {
  array: keyof typeof VIEWS;
  offset: number;
  length: number;
}

/** Stands for one that is not stored. */
interface Common {
  common: CommonName;
  length: number;
}

const aligned = (offset: number): number => Math.ceil(offset / ALIGNMENT) * ALIGNMENT;

export function toBytes(data: SegmentData): Buffer {
  const places = new Map<Uint8Array, Place>();
  let size = 0;
  // Not `JSON.stringify`'s replacer, which would be given a buffer's every byte as a number.
  const outlineOf = (part: unknown): unknown => {
    if (!ArrayBuffer.isView(part)) {
      const entries = typeof part === 'object' && part && Object.entries(part);
      return entries
        ? Object.fromEntries(entries.map(([name, inner]) => [name, outlineOf(inner)]))
        : part;
    }
    const view = part as Uint8Array;
    const common = commonNameOf(view);
    if (common) {
      return { common, length: view.length } satisfies Common;
    }
    if (!places.has(view)) {
      const array = view.constructor.name as Place['array'];
      places.set(view, { array, offset: size, length: view.length });
      size += aligned(view.byteLength);
    }
    return places.get(view);
  };
  const outline = JSON.stringify(outlineOf(data));

  const outlineBytes = Buffer.byteLength(outline);
  const start = aligned(LENGTH_BYTES + outlineBytes);
  const bytes = Buffer.alloc(start + size);
  bytes.write(outline, bytes.writeUInt32LE(outlineBytes));
  for (const [{ buffer, byteOffset, byteLength }, { offset }] of places) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), start + offset);
  }
  return bytes;
}

/** The arrays are views of `bytes`, which must start at a multiple of eight in their own buffer. */
export function fromBytes(bytes: Buffer): SegmentData {
  const end = LENGTH_BYTES + bytes.readUInt32LE();
  const start = bytes.byteOffset + aligned(end);
  const viewOf = (place: Place | Common) =>
    'common' in place
      ? commonColumn(place.common, place.length)
      : VIEWS[place.array](bytes.buffer as ArrayBuffer, start + place.offset, place.length);
  const made = new Map<string, ArrayBufferView>();
  return JSON.parse(bytes.toString('utf8', LENGTH_BYTES, end), (_name, value) => {
    if (value?.array === undefined && value?.common === undefined) {
      return value;
    }
    const name = JSON.stringify(value);
    const view = made.get(name) ?? viewOf(value);
    made.set(name, view);
    return view;
  });
}
