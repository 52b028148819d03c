import { NO_SLOT } from '../index/segment.ts';

/** One query against a table of vectors. */
export class Cosines {
  constructor(
    private readonly products: Int32Array,
    private readonly next: Int32Array,
    private readonly scales: Float32Array,
    private readonly queryScale: number,
  ) {}

  /** The best cosine among the vectors of the passage at this slot. */
  of(first: number): number {
    const { products, next } = this;
    let best = products[first] as number;
    for (let slot = next[first] as number; slot !== NO_SLOT; slot = next[slot] as number) {
      best = Math.max(best, products[slot] as number);
    }
    return best * (this.scales[first] as number) * this.queryScale;
  }

  /** Fills `cosines`, with 0 where a passage is not selected or has no vector. Gives the highest. */
  fill(cosines: Float64Array, slots: Int32Array, selected: Uint8Array): number {
    let best = 0;
    for (let passage = 0; passage < slots.length; passage++) {
      const slot = slots[passage] as number;
      const cosine = slot === NO_SLOT || selected[passage] === 0 ? 0 : this.of(slot);
      cosines[passage] = cosine;
      if (cosine > best) {
        best = cosine;
      }
    }
    return best;
  }
}
