import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 2;

/** Lets long work give other requests a turn: `if (pace.isDue) await pace.rest()`. */
export class Pace {
  #since = performance.now();

  get isDue(): boolean {
    return performance.now() - this.#since > SLICE_MS;
  }

  async rest(): Promise<void> {
    await nextTurn();
    this.#since = performance.now();
  }
}
