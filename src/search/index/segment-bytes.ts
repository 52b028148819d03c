// A stored segment is: the length of its outline (4 bytes), the outline as JSON, then its arrays,
// each at a multiple of eight bytes. So loading parses nothing for each page.
import type { SegmentData } from './segment.ts';

const LENGTH_BYTES = 4;
const ALIGNMENT = 8;
const ARRAYS = { Float64Array, Uint32Array, Uint8Array };

/** Stands for an array in the outline. */
interface Place {
  array: keyof typeof ARRAYS;
  offset: number;
  length: number;
}

const aligned = (offset: number): number => Math.ceil(offset / ALIGNMENT) * ALIGNMENT;

export function toBytes(data: SegmentData): Buffer {
  const places = new Map<Uint8Array, Place>();
  let size = 0;
  const outline = JSON.stringify(data, (_name, value) => {
    if (ArrayBuffer.isView(value) && !places.has(value as Uint8Array)) {
      const { length, byteLength, constructor: kind } = value as Uint8Array;
      places.set(value as Uint8Array, { array: kind.name as Place['array'], offset: size, length });
      size += aligned(byteLength);
    }
    return places.get(value) ?? value;
  });

  const outlineBytes = Buffer.byteLength(outline);
  const start = aligned(LENGTH_BYTES + outlineBytes);
  const bytes = Buffer.alloc(start + size);
  bytes.write(outline, bytes.writeUInt32LE(outlineBytes));
  for (const [{ buffer, byteOffset, byteLength }, { offset }] of places) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), start + offset);
  }
  return bytes;
}

/** Keeps nothing of `bytes`, a third of which is text that would then be held twice. */
export function fromBytes(bytes: Buffer): SegmentData {
  const end = LENGTH_BYTES + bytes.readUInt32LE();
  const { buffer } = new Uint8Array(bytes.subarray(aligned(end)));
  const made = new Map<string, ArrayBufferView>();
  return JSON.parse(bytes.toString('utf8', LENGTH_BYTES, end), (_name, value) => {
    if (value?.array === undefined) {
      return value;
    }
    const { array, offset, length }: Place = value;
    const name = `${array} ${offset} ${length}`;
    const view = made.get(name) ?? new ARRAYS[array](buffer, offset, length);
    made.set(name, view);
    return view;
  });
}
