import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { StoredVector } from '../../store/context/index-vectors.ts';
import { NO_SLOT } from '../index/segment.ts';
import { Cosines } from './cosines.ts';

const WASM_PAGE_BYTES = 65_536;
const LANES = 16;
/** A query keeps more precision than a passage. Products of 8,192 dimensions still fit 32 bits. */
const QUERY_RANGE = 2047;
const PASSAGE_RANGE = 127;

export type Quantized = Pick<StoredVector, 'scale' | 'values'>;
type Kernel = (width: number, vectors: number, count: number, results: number) => void;

let kernelModule: WebAssembly.Module | undefined;

/** Lays a passage's vectors end to end, under one scale. */
export function quantize(...vectors: Float32Array[]): Quantized {
  const scale = Math.max(...vectors.map((vector) => scaleFor(vector, PASSAGE_RANGE)));
  const values = new Int8Array(vectors.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const vector of vectors) {
    for (const value of vector) {
      values[at++] = Math.round(value / scale);
    }
  }
  return { scale, values };
}

function scaleFor(vector: Float32Array, range: number): number {
  let most = 0;
  for (const value of vector) {
    most = Math.max(most, Math.abs(value));
  }
  return Math.fround(most / range);
}

/**
 * Vectors in numbered slots. The kernel's memory holds the query, the slots, then the products. A
 * passage has a vector of the whole, and perhaps a chain of others, one for each of its sentences.
 */
export class VectorTable {
  readonly #dimensions: number;
  readonly #width: number;
  /** Shared, so that growing detaches no buffer: after that V8 checks every typed array's reads. */
  readonly #memory = new WebAssembly.Memory({ initial: 1, maximum: 65_536, shared: true });
  readonly #dotProducts: Kernel;
  readonly #freeSlots: number[] = [];
  #count = 0;
  #scales = new Float32Array(0);
  #next = new Int32Array(0);
  #bytes = new Int8Array(this.#memory.buffer);

  constructor(dimensions: number) {
    this.#dimensions = dimensions;
    this.#width = Math.ceil(dimensions / LANES) * LANES;
    kernelModule ??= new WebAssembly.Module(
      readFileSync(
        createRequire(import.meta.url).resolve('#dist/search/vectors/dot-products.wasm'),
      ),
    );
    const { exports } = new WebAssembly.Instance(kernelModule, { table: { memory: this.#memory } });
    this.#dotProducts = exports.dotProducts as Kernel;
  }

  /** What it takes now, or will once it holds so many vectors. */
  bytesFor(slots: number): number {
    return this.#addressOf(Math.max(this.#count, slots));
  }

  /** Growing once costs far less than growing by steps. */
  expect(slots: number): void {
    this.#reserve(this.#addressOf(slots) + slots * Int32Array.BYTES_PER_ELEMENT);
    if (slots > this.#next.length) {
      const [scales, next] = [this.#scales, this.#next];
      this.#scales = new Float32Array(2 * slots);
      this.#scales.set(scales);
      this.#next = new Int32Array(2 * slots);
      this.#next.set(next);
    }
  }

  /** `values` holds all of a passage's vectors, end to end. */
  add({ scale, values }: Quantized): number {
    let slot = NO_SLOT;
    for (let end = values.length; end > 0; end -= this.#dimensions) {
      slot = this.#put(values.subarray(end - this.#dimensions, end), scale, slot);
    }
    return slot;
  }

  duplicate(slot: number): number {
    if (slot === NO_SLOT) {
      return NO_SLOT;
    }
    const values = this.#bytes.slice(this.#addressOf(slot), this.#addressOf(slot + 1));
    return this.#put(values, this.#scales[slot] ?? 0, this.duplicate(this.#next[slot] ?? NO_SLOT));
  }

  vectorAt(slot: number): Float32Array {
    const values = this.#bytes.subarray(this.#addressOf(slot), this.#addressOf(slot + 1));
    return Float32Array.from(values, (value) => value * (this.#scales[slot] ?? 0));
  }

  release(first: number): void {
    for (let slot = first; slot !== NO_SLOT; slot = this.#next[slot] ?? NO_SLOT) {
      this.#freeSlots.push(slot);
    }
  }

  /** Compares a query with every vector. The result holds until the table is next used. */
  compare(query: Float32Array): Cosines {
    const results = this.#addressOf(this.#count);
    const { buffer } = this.#memory;
    const queryScale = scaleFor(query, QUERY_RANGE);
    new Int16Array(buffer).set(query.map((value) => Math.round(value / queryScale)));
    this.#dotProducts(this.#width, this.#addressOf(0), this.#count, results);
    const products = new Int32Array(buffer, results, this.#count);
    return new Cosines(products, this.#next, this.#scales, queryScale);
  }

  #put(values: Int8Array, scale: number, next: number): number {
    const slot = this.#freeSlots.pop() ?? this.#count++;
    this.expect(this.#count);
    this.#bytes.set(values, this.#addressOf(slot));
    this.#scales[slot] = scale;
    this.#next[slot] = next;
    return slot;
  }

  #addressOf(slot: number): number {
    return this.#width * (Int16Array.BYTES_PER_ELEMENT + slot);
  }

  #reserve(bytes: number): void {
    const { length } = this.#bytes;
    if (bytes > length) {
      this.#memory.grow(Math.ceil(Math.max(bytes - length, length / 4) / WASM_PAGE_BYTES));
      this.#bytes = new Int8Array(this.#memory.buffer);
    }
  }
}
