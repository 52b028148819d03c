import { newId } from '../keys/random.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { ChangeRange } from '../store/context/index-segments.ts';
import type { OpenIndex } from './open-index.ts';
import { everything } from './ranking/mask.ts';
import { LEASE_MS, PASSAGES_PER_BATCH } from './upkeep.ts';
import { embedWritten } from './vectors/written.ts';

/** Every call indexes the tail anew, so it must be shorter than where one index serves many. */
const MIN_STORED_SIZE = 8;

/**
 * One call's index where nothing decrypted may outlive it (PCP §9.1.3 U2). With no background to
 * do it, each call ends with a bounded share of the upkeep of whatever it has opened.
 */
export class Visit {
  readonly #written: ChangeRange[] = [];
  #expectsBacklog = false;

  constructor(readonly open: OpenIndex) {}

  /** Runs a commit's work, and notes its changes. Under the lock they are nobody else's. */
  async record<T>(
    records: ContextRecords,
    work: (records: ContextRecords) => Promise<T>,
  ): Promise<T> {
    const after = await records.index.lastChange();
    const result = await work(records);
    this.#written.push({ after, last: await records.index.lastChange() });
    return result;
  }

  /** For an import, which leaves more than its own request could embed. */
  expectBacklog(): void {
    this.#expectsBacklog = true;
  }

  /** A call that has failed still stores what it has indexed, so that the next gets further. */
  async end(now: number, hasSucceeded: boolean): Promise<void> {
    const { keeper, vectors, embedder } = this.open;
    if (keeper.isInUse || this.#expectsBacklog) {
      // 0 only waits for a load that is under way, as after a cancellation.
      await keeper.catchUp(this.#expectsBacklog ? undefined : 0);
      await keeper.fold(MIN_STORED_SIZE);
    }
    if (!hasSucceeded || !vectors || embedder.state().kind !== 'available') {
      return;
    }
    for (const range of this.#written) {
      await embedWritten(this.open, vectors, range);
    }
    if (vectors.isInUse || this.#expectsBacklog) {
      await this.#embedBatch(now);
      await vectors.compact();
      await vectors.sweep();
    }
  }

  async #embedBatch(now: number): Promise<void> {
    const { vectors, storage } = this.open;
    const { next } = await this.open.backlog(everything(now), PASSAGES_PER_BATCH);
    if (!vectors || next.length === 0) {
      return;
    }
    const holder = newId('ls');
    if (await storage.write((index) => index.takeLease(vectors.model.id, holder, LEASE_MS))) {
      await vectors.embed(next).finally(() => storage.write((index) => index.releaseLease(holder)));
    }
  }
}
