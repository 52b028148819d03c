import { newId } from '../keys/random.ts';
import { SECOND } from '../pcp/time.ts';
import { Chore } from './chore.ts';
import type { IndexParts, OpenIndex } from './open-index.ts';
import { everything } from './ranking/mask.ts';

/** Long enough for a burst of writes to be handled together. */
const DELAY_MS = 100;
/** Sooner, since each write adds a segment in which the next must look for similar pages. */
const FOLDING_DELAY_MS = 25;
/** It doubles while failures go on, since each try may load the model. */
const FIRST_RETRY_MS = SECOND;
const LONGEST_RETRY_MS = 60 * SECOND;
export const PASSAGES_PER_BATCH = 32;
export const LEASE_MS = 30 * SECOND;

/** One context's background work. Embedding has a chore of its own, since it can take hours. */
export class Upkeep {
  readonly #holder = newId('ls');
  readonly #folding: Chore;
  readonly #embedding: Chore;
  readonly #retry: Chore;
  #retryMs = FIRST_RETRY_MS;
  #isStopped = false;

  constructor(
    private readonly parts: IndexParts,
    /** Gives the index as of now, or undefined if it may not be used unattended. */
    private readonly latest: () => Promise<OpenIndex | undefined>,
  ) {
    const onError = (err: unknown) => {
      if (!this.#isStopped) {
        parts.log.warn({ err }, 'upkeep of the search index failed, and will be tried again');
      }
    };
    this.#folding = new Chore(onError);
    this.#embedding = new Chore((err) => {
      onError(err);
      this.#embedLater();
    });
    this.#retry = new Chore(onError);
  }

  get isIdle(): boolean {
    return this.#folding.isIdle && this.#embedding.isIdle;
  }

  /** For a process that only reads, which is no reason to load the model. */
  scheduleFolding(): void {
    this.#folding.schedule(FOLDING_DELAY_MS, () => this.#fold());
  }

  schedule(): void {
    this.scheduleFolding();
    if (this.parts.embedder.model) {
      this.#embedding.schedule(DELAY_MS, () => this.#embed('in turn'));
    }
  }

  async drain(): Promise<void> {
    await this.#folding.run(() => this.#fold());
    await this.#embedding.run(() => this.#embed('now'));
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([this.#folding.stop(), this.#embedding.stop(), this.#retry.stop()]);
  }

  #embedLater(): void {
    if (!this.#isStopped) {
      this.#retry.schedule(this.#retryMs, async () => {
        this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
        this.schedule();
      });
    }
  }

  async #fold(): Promise<void> {
    if (!this.#isStopped) {
      await (await this.latest())?.keeper.fold();
    }
  }

  /** Processes take turns through a lease, so that they do not all embed the same passages. */
  async #embed(when: 'in turn' | 'now'): Promise<void> {
    const { embedder, clock } = this.parts;
    let leased: OpenIndex | undefined;
    try {
      while (!this.#isStopped && embedder.state().kind === 'available') {
        const open = await this.latest();
        const backlog = await open?.backlog(everything(clock()), PASSAGES_PER_BATCH);
        if (!open?.vectors || !backlog?.passages) {
          await (open && this.#markEmbedded(open));
          return;
        }
        const { id } = open.vectors.model;
        if (await open.storage.write((index) => index.takeLease(id, this.#holder, LEASE_MS))) {
          leased = open;
        } else if (when === 'in turn') {
          this.#embedding.schedule(LEASE_MS / 10, () => this.#embed(when));
          return;
        }
        if ((await open.vectors.embed(backlog.next)) === 0) {
          // All of them have changed since they were indexed.
          this.schedule();
          return;
        }
        this.#retryMs = FIRST_RETRY_MS;
        await open.vectors.compact();
      }
      if (embedder.state().kind === 'failed') {
        this.#embedLater();
      }
    } finally {
      await leased?.storage.write((index) => index.releaseLease(this.#holder));
    }
  }

  /** Where there are other nodes, tells them how far no backlog is left. */
  async #markEmbedded(open: OpenIndex): Promise<void> {
    const { store, embedder, clock } = this.parts;
    const { model } = embedder;
    if (!store.isShared || !model) {
      return;
    }
    const mark = { epoch: open.index.epoch, last_change: await open.storage.records.lastChange() };
    await open.keeper.catchUp(mark.last_change);
    if ((await open.backlog(everything(clock()), 0)).passages === 0) {
      await open.storage.write((index) => index.markEmbedded(model.id, mark));
    }
  }
}
