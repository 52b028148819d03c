import type { Custody } from '../access/custody.ts';
import type { Call } from '../access/operation.ts';
import { waitFor } from '../access/progress.ts';
import type { Keyring } from '../keys/keyring.ts';
import type { Context } from '../store/host/contexts.ts';
import type { Embedder } from './embedder/embedder.ts';
import { WITHHELD_EMBEDDER } from './embedder/no-embedder.ts';
import { selectionFor } from './filters.ts';
import { indexAhead } from './index-ahead.ts';
import { IndexCache, MAX_INDEXES } from './index-cache.ts';
import { type IndexParts, OpenIndex } from './open-index.ts';
import { Upkeep } from './upkeep.ts';
import { Visit } from './visit.ts';

/** Fewer cost a search less than it takes to start a process. */
const MIN_PAGES_AHEAD = 256;

export interface SearchParts extends IndexParts {
  custody: Custody;
  /** How much memory the indexes that are kept between calls may take together. */
  budgetBytes: number;
}

/** This process's search indexes, and the background work on them. */
export class SearchService {
  readonly #indexes: IndexCache;
  readonly #upkeeps = new Map<string, Upkeep>();
  /** By a call's trail, which its narrowed forms share, and which ends with it. */
  readonly #visits = new WeakMap<Call['trail'], Visit>();
  #isClosed = false;

  constructor(private readonly parts: SearchParts) {
    this.#indexes = new IndexCache(parts.budgetBytes);
  }

  /** What is in memory now. */
  get cached(): Pick<IndexCache, 'count' | 'bytes'> {
    return this.#indexes;
  }

  /** People who hold their own keys trust the host inside a request, and nobody beyond it. */
  embedderFor(context: Context): Embedder {
    const { embedder, custody } = this.parts;
    const isWithheld = embedder.sendsTextTo && !custody.allowsUnattendedUse(context);
    return isWithheld ? WITHHELD_EMBEDDER : embedder;
  }

  /**
   * The caller's index, with every change that was committed before its request began. With
   * `mayLagImport`, it can lack the latest pages of an import that is still running.
   */
  async indexFor(call: Call, { mayLagImport = false } = {}): Promise<OpenIndex> {
    const { context, keys } = call.caller;
    const open = this.#visitOf(call)?.open ?? this.#kept(context, keys);
    const before = open.index.lastChange;
    let wanted = context.lastChange;
    if (mayLagImport && open.keeper.isLoaded && before < wanted) {
      wanted = Math.min(wanted, await open.storage.records.imports.lastAcknowledged());
    }
    await waitFor(call, 'Building the search index', open.keeper.catchUp(wanted));
    if (before < context.lastChange) {
      this.#upkeepOf(context)?.scheduleFolding();
    }
    return open;
  }

  /** Schedules indexing and embedding. It costs next to nothing, so call it after every commit. */
  pagesChanged(context: Context): void {
    this.#upkeepOf(context)?.schedule();
  }

  /** Commits a change to a few pages, and sees to it that they are embedded. */
  async commit<T>(call: Call, work: (records: Call['records']) => Promise<T>): Promise<T> {
    const visit = this.#visitOf(call);
    const result = await call.commit(visit ? (records) => visit.record(records, work) : work);
    this.pagesChanged(call.caller.context);
    setImmediate(() => this.#getAhead(call.caller.context));
    return result;
  }

  /** Indexes what a call has added, so that the next search need not. It never fails that call. */
  async indexAdded(call: Call, pages: number): Promise<void> {
    // A visit does this as it ends.
    if (pages < MIN_PAGES_AHEAD || this.#visitOf(call)) {
      return;
    }
    const { store, custody, log } = this.parts;
    const index = async () => {
      // Not the caller's, since a restore raises the epoch.
      const context = await store.host.contexts.byId(call.caller.context.id);
      if (context && this.#indexes.get(context.id)) {
        await this.#latest(context.id);
      } else if (context && custody.allowsUnattendedUse(context)) {
        const { storage } = new OpenIndex(this.parts, context, await custody.keysOf(context));
        await indexAhead(storage, call.signal);
      }
    };
    await waitFor(call, 'Building the search index', index()).catch((err: unknown) => {
      if (!call.signal?.aborted) {
        log.warn({ err }, 'cannot index new pages; the next search will');
      }
    });
  }

  /** As `pagesChanged`, for a call that has added any number of them. */
  pagesImported(call: Call): void {
    this.#visitOf(call)?.expectBacklog();
    this.pagesChanged(call.caller.context);
  }

  /** The runner awaits this before any answer leaves. The index is disposable, so it never fails. */
  async endCall(call: Call, hasSucceeded: boolean): Promise<void> {
    const visit = this.#visits.get(call.trail);
    this.#visits.delete(call.trail);
    this.#indexes.weigh(call.caller.context.id);
    await visit?.end(call.now, hasSucceeded).catch((err: unknown) => {
      this.parts.log.warn({ err }, 'upkeep of the search index failed; a later call goes on');
    });
  }

  /** The contexts whose index is kept, each as it stood when that was opened. */
  opened(): Context[] {
    return this.#indexes.all().map(({ context }) => context);
  }

  /** For a context that has ended, or whose keys the host has lost: this process keeps none of its text. */
  forget(context: Context): void {
    this.#indexes.delete(context.id);
  }

  /** How many of the pages that the caller can read lack a vector. 0 when the embedder is off. */
  async pendingEmbeddings(call: Call): Promise<number> {
    if (!this.embedderFor(call.caller.context).model) {
      return 0;
    }
    const open = await this.indexFor(call);
    return (await open.backlog(selectionFor(call, { include_archived: true }), 0)).pages;
  }

  /** Indexes and, if the model is on disk, embeds all that is waiting, in every context. */
  async drain(): Promise<void> {
    for (const context of await this.parts.store.host.contexts.all()) {
      await this.#upkeepOf(context)?.drain();
    }
  }

  /** Also closes the embedder, and stores what has been indexed, for the next process. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const stopping = [...this.#upkeeps.values()].map((upkeep) => upkeep.stop());
    await Promise.all([...stopping, this.parts.embedder.close()]);
    for (const { keeper } of this.#indexes.takeAll()) {
      await keeper.fold().catch((err: unknown) => {
        this.parts.log.warn({ err }, 'cannot store the search index');
      });
    }
  }

  /** Indexes a write while its answer travels, so that the client's next call need not wait for it. */
  #getAhead({ id, lastChange }: Context): void {
    const kept = this.#isClosed ? undefined : this.#indexes.get(id);
    // Whatever fails here fails again in the upkeep, which reports it.
    kept?.keeper.catchUp(lastChange + 1).catch(() => {});
  }

  /** Undefined where the index may be kept between calls. */
  #visitOf({ caller: { context, keys }, trail }: Call): Visit | undefined {
    if (this.parts.custody.allowsUnattendedUse(context)) {
      return undefined;
    }
    this.forget(context);
    const parts = { ...this.parts, embedder: this.embedderFor(context) };
    const visit = this.#visits.get(trail) ?? new Visit(new OpenIndex(parts, context, keys));
    this.#visits.set(trail, visit);
    return visit;
  }

  #kept(context: Context, keys: Keyring): OpenIndex {
    const kept = this.#indexes.get(context.id);
    if (kept && kept.index.epoch >= context.epoch) {
      return kept;
    }
    const open = new OpenIndex(this.parts, context, keys);
    this.#indexes.set(context.id, open);
    return open;
  }

  #upkeepOf(context: Context): Upkeep | undefined {
    if (this.#isClosed || !this.parts.custody.allowsUnattendedUse(context)) {
      return undefined;
    }
    const { id } = context;
    if (this.#upkeeps.size > 2 * MAX_INDEXES) {
      this.#dropIdleUpkeeps();
    }
    const upkeep = this.#upkeeps.get(id) ?? new Upkeep(this.parts, () => this.#latest(id));
    this.#upkeeps.set(id, upkeep);
    return upkeep;
  }

  #dropIdleUpkeeps(): void {
    for (const [id, upkeep] of this.#upkeeps) {
      if (upkeep.isIdle) {
        this.#upkeeps.delete(id);
      }
    }
  }

  async #latest(contextId: string): Promise<OpenIndex | undefined> {
    const { store, custody } = this.parts;
    const context = await store.host.contexts.byId(contextId);
    if (!context || !custody.allowsUnattendedUse(context)) {
      this.#indexes.delete(contextId);
      return undefined;
    }
    const open = this.#kept(context, await custody.keysOf(context));
    await open.follow(context.lastChange);
    this.#indexes.weigh(contextId);
    return open;
  }
}
