const SHUT = 0;
const BUSY = 1;
const LONGEST_WAIT_MS = 10_000;

/**
 * Stopping a thread while it is inside the native runtime aborts the whole process. So the worker
 * enters the runtime only through this gate, and the main thread shuts it before the worker ends.
 */
export class ExitGate {
  readonly #flags: Int32Array;

  constructor(readonly memory = new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT)) {
    this.#flags = new Int32Array(memory);
  }

  /** For the worker, one call at a time. */
  async pass<T>(work: () => Promise<T>): Promise<T> {
    Atomics.store(this.#flags, BUSY, 1);
    try {
      if (Atomics.load(this.#flags, SHUT)) {
        throw new Error('The embedder is closed.');
      }
      return await work();
    } finally {
      Atomics.store(this.#flags, BUSY, 0);
      Atomics.notify(this.#flags, BUSY);
    }
  }

  /** Blocks until the worker has left the runtime, since an `exit` listener cannot await. */
  shut(): void {
    Atomics.store(this.#flags, SHUT, 1);
    Atomics.wait(this.#flags, BUSY, 1, LONGEST_WAIT_MS);
  }
}
