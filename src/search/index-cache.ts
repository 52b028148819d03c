import { LRUCache } from 'lru-cache';
import type { OpenIndex } from './open-index.ts';

/** Each reserves 10 GB of addresses for WebAssembly, of which a process has room for about 12,000. */
export const MAX_INDEXES = 4000;

/** The indexes that were used last, within a budget of memory. Any other is loaded when needed. */
export class IndexCache {
  readonly #entries: LRUCache<string, { open: OpenIndex; size: number }>;

  constructor(private readonly budgetBytes: number) {
    this.#entries = new LRUCache({ max: MAX_INDEXES, maxSize: budgetBytes });
  }

  get bytes(): number {
    return this.#entries.calculatedSize;
  }

  get count(): number {
    return this.#entries.size;
  }

  get(contextId: string): OpenIndex | undefined {
    return this.#entries.get(contextId)?.open;
  }

  set(contextId: string, open: OpenIndex): void {
    const size = this.#sizeOf(open);
    this.#entries.set(contextId, { open, size }, { size });
  }

  /** Call it once an index may have grown. */
  weigh(contextId: string): void {
    const entry = this.#entries.peek(contextId);
    if (entry && entry.size !== this.#sizeOf(entry.open)) {
      this.set(contextId, entry.open);
    }
  }

  delete(contextId: string): void {
    this.#entries.delete(contextId);
  }

  all(): OpenIndex[] {
    return [...this.#entries.values()].map(({ open }) => open);
  }

  /** Empties it. */
  takeAll(): OpenIndex[] {
    const all = this.all();
    this.#entries.clear();
    return all;
  }

  /** One that is larger than the whole budget is kept alone, or each search would load it anew. */
  #sizeOf({ index }: OpenIndex): number {
    return Math.min(index.bytes, this.budgetBytes);
  }
}
