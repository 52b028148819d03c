import type { StoredVector, VectorBlock } from '../../store/context/index-vectors.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { Embedder, ModelInfo } from '../embedder/embedder.ts';
import type { IndexKeeper, IndexStorage } from '../index/index-keeper.ts';
import { Pace } from '../index/pace.ts';
import type { WaitingPassage } from './backlog.ts';
import { embedPassages } from './embed-passages.ts';

const BLOCKS_PER_READ = 16;
const BLOCKS_PER_MERGE = 16;

/** Gets an index its vectors: from the database if any process has made them, or from the model. */
export class VectorKeeper {
  /** Whether anything has asked it to catch up. */
  isInUse = false;
  #position = 0;
  /** The first block that was loaded with more vectors of changed text than of current. */
  #wasteful: number | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly keeper: IndexKeeper,
    private readonly storage: IndexStorage,
    private readonly embedder: Embedder,
    readonly model: ModelInfo,
  ) {}

  /** Loads the blocks that have been stored since the last call. */
  catchUp(): Promise<void> {
    this.isInUse = true;
    const turn = this.#lastTurn.then(() => this.#readNewBlocks());
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  /** Embeds passages and stores their vectors. Returns how many it could. */
  async embed(waiting: readonly WaitingPassage[]): Promise<number> {
    const vectors = await embedPassages(this.embedder, waiting, await this.#pagesOf(waiting));
    if (vectors.length > 0) {
      await this.storage.write((records) => records.vectors.add(this.model.id, vectors));
    }
    for (const vector of vectors) {
      this.keeper.index.attach(vector);
    }
    return vectors.length;
  }

  /**
   * Joins small blocks, without the vectors of text that has since changed. The oldest block goes
   * along each time, so that in the end every block is swept.
   */
  async compact(): Promise<void> {
    const { id } = this.model;
    const small = await this.storage.records.vectors.partlyFilled(id, BLOCKS_PER_MERGE);
    if (small.length === 0) {
      return;
    }
    const blocks = [...small, ...(await this.storage.records.vectors.after(id, 0, 1))];
    await this.#rewrite(blocks, await this.#current(blocks));
  }

  /** Joins small blocks as they are, for a write, which has no index to say what is current. */
  async join(): Promise<void> {
    const small = await this.storage.records.vectors.partlyFilled(this.model.id, BLOCKS_PER_MERGE);
    if (small.length > 0) {
      await this.#rewrite(small, new Set(small.flatMap((block) => block.vectors ?? [])));
    }
  }

  /** Clears one block of what `join` has let pile up. */
  async sweep(): Promise<void> {
    if (this.#wasteful !== undefined) {
      const blocks = await this.storage.records.vectors.after(this.model.id, this.#wasteful - 1, 1);
      this.#wasteful = undefined;
      await this.#rewrite(blocks, await this.#current(blocks));
    }
  }

  async #rewrite(blocks: readonly VectorBlock[], wanted: ReadonlySet<StoredVector>): Promise<void> {
    await this.storage.write(async ({ vectors }) => {
      const kept = new Map<string, StoredVector>();
      for (const block of blocks) {
        // A block that has gone was merged by another process, with its vectors.
        const taken = (await vectors.discard(block.position)) ? block.vectors : undefined;
        for (const vector of taken?.filter((candidate) => wanted.has(candidate)) ?? []) {
          kept.set(`${vector.pageKey}/${vector.hash}`, vector);
        }
      }
      await vectors.add(this.model.id, [...kept.values()]);
    });
  }

  async #readNewBlocks(): Promise<void> {
    const { records, log } = this.storage;
    const { index } = this.keeper;
    index.vectors?.expect(index.segments.reduce((sum, { passageCount }) => sum + passageCount, 0));
    const pace = new Pace();
    for (let hasMore = true; hasMore; ) {
      const blocks = await records.vectors.after(this.model.id, this.#position, BLOCKS_PER_READ);
      if (blocks.length === 0) {
        return;
      }
      let isLevel = false;
      for (const { position, vectors } of blocks) {
        let attached = this.#attach(vectors ?? []).length;
        if (vectors && attached < vectors.length && !isLevel) {
          // Whoever stored the block may have been further along the change log.
          await this.keeper.catchUp();
          isLevel = true;
          attached = this.#attach(vectors).length;
        }
        this.#position = position;
        if (vectors && attached < vectors.length / 2) {
          this.#wasteful ??= position;
        }
        if (!vectors) {
          log.warn({ position }, 'a block of vectors is damaged; embedding its passages again');
          await this.storage.write((writable) => writable.vectors.discard(position));
        }
      }
      hasMore = blocks.length === BLOCKS_PER_READ;
      if (pace.isDue) {
        await pace.rest();
      }
    }
  }

  async #current(blocks: readonly VectorBlock[]): Promise<Set<StoredVector>> {
    await this.keeper.catchUp();
    return new Set(this.#attach(blocks.flatMap((block) => block.vectors ?? [])));
  }

  /** Returns the vectors that belong to a current passage. */
  #attach(vectors: readonly StoredVector[]): StoredVector[] {
    return vectors.filter((vector) => this.keeper.index.attach(vector));
  }

  async #pagesOf(waiting: readonly WaitingPassage[]): Promise<Page[]> {
    const pages: Page[] = [];
    for (const key of new Set(waiting.map(({ pageKey }) => pageKey))) {
      const { state } = await this.storage.records.latestChangeOf(key);
      if (state === 'damaged') {
        this.keeper.dropDamaged(key);
      } else if (state !== 'deleted') {
        pages.push(state);
      }
    }
    return pages;
  }
}
