import type { Log } from '../access/log.ts';
import type { Keyring } from '../keys/keyring.ts';
import type { Clock } from '../pcp/time.ts';
import type { ContextBinding } from '../store/context/binding.ts';
import type { Context } from '../store/host/contexts.ts';
import type { Store } from '../store/store.ts';
import type { Embedder } from './embedder/embedder.ts';
import { ContextIndex } from './index/context-index.ts';
import { IndexKeeper, type IndexStorage } from './index/index-keeper.ts';
import { buildMask, type Selection } from './ranking/mask.ts';
import { type Backlog, backlogOf } from './vectors/backlog.ts';
import { VectorKeeper } from './vectors/vector-keeper.ts';
import { VectorTable } from './vectors/vector-table.ts';

const CHANGES_PER_STEP = 256;

export interface IndexParts {
  store: Store;
  embedder: Embedder;
  clock: Clock;
  log: Log;
}

/** One context's index with what feeds it. It starts empty, and loads when asked to catch up. */
export class OpenIndex {
  readonly embedder: Embedder;
  readonly index: ContextIndex;
  readonly storage: IndexStorage;
  readonly keeper: IndexKeeper;
  /** Undefined when the embedder is off. */
  readonly vectors: VectorKeeper | undefined;

  constructor(
    parts: IndexParts,
    readonly context: Context,
    keys: Keyring,
  ) {
    const { embedder } = parts;
    const { model } = embedder;
    this.embedder = embedder;
    this.index = new ContextIndex(context.epoch, model && new VectorTable(model.dimensions));
    this.storage = storageOf(parts, context, keys);
    this.keeper = new IndexKeeper(this.index, this.storage);
    this.vectors = model && new VectorKeeper(this.keeper, this.storage, embedder, model);
  }

  /** Catches up in steps, since before each the keeper takes what another process has indexed. */
  async follow(last: number): Promise<void> {
    const start = this.keeper.isLoaded ? this.index.lastChange : last;
    for (let change = start + CHANGES_PER_STEP; change < last; change += CHANGES_PER_STEP) {
      await this.keeper.catchUp(change);
    }
    await this.keeper.catchUp(last);
  }

  /** The selected passages that no process has embedded yet, with the first `limit` of them. */
  async backlog(selection: Selection, limit: number): Promise<Backlog> {
    const look = () => backlogOf(buildMask(this.index, selection), limit);
    if (!this.vectors) {
      return { pages: 0, passages: 0, next: [] };
    }
    // Until vectors are first loaded, every passage would be counted for nothing.
    const known = this.vectors.isInUse ? look() : undefined;
    if (known?.passages === 0) {
      return known;
    }
    await this.vectors.catchUp();
    return look();
  }
}

function storageOf(parts: IndexParts, context: Context, keys: Keyring): IndexStorage {
  const { store, clock, log } = parts;
  const visibility = { partitions: [], sensitive: false, reviewed: [], author: '' };
  const binding = (): ContextBinding => ({
    contextId: context.id,
    keys,
    keyGeneration: context.keyGeneration,
    visibility,
    now: clock(),
  });
  return {
    log,
    records: store.context(binding()).index,
    write: (work) =>
      store.writeContext(
        binding(),
        async ({ index }) => ((await index.isAtEpoch(context.epoch)) ? work(index) : undefined),
        // What a power cut takes from the index is made again from the pages.
        { syncLater: true },
      ),
  };
}
