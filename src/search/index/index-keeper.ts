import type { Log } from '../../access/log.ts';
import { DamagedDataError } from '../../keys/cipher.ts';
import type { IndexRecords } from '../../store/context/index-records.ts';
import type { ChangeRange } from '../../store/context/index-segments.ts';
import type { ContextIndex } from './context-index.ts';
import { mergeSegments } from './merge.ts';
import { Pace } from './pace.ts';
import { MAX_SEGMENT_SIZE, SEGMENT_FORMAT, Segment } from './segment.ts';
import { SegmentBuilder } from './segment-builder.ts';
import { fromBytes, toBytes } from './segment-bytes.ts';

const END_OF_LOG = Number.MAX_SAFE_INTEGER;
const NOT_LOADED = -1;
const PAGES_PER_READ = 128;
/** Smaller segments are the tail, which is as quickly read from pages as from a segment. */
const MIN_STORED_SIZE = 64;

/** The database, as one context's index needs it. */
export interface IndexStorage {
  records: IndexRecords;
  /** Runs `work` under the context's lock, unless the index's epoch has passed. */
  write<T>(work: (records: IndexRecords) => Promise<T>): Promise<T | undefined>;
  log: Log;
}

/** Keeps an index in step with the change log, and the stored segments in step with the index. */
export class IndexKeeper {
  #lastTurn: Promise<unknown> = Promise.resolve();
  /**
   * The index has every page that existed at this change. Its own end can lie further on, beyond a
   * page that has since moved down the log.
   */
  #wholeAt = NOT_LOADED;
  /** Whether anything has asked it to catch up. */
  isInUse = false;
  readonly #damaged: ChangeRange[] = [];

  constructor(
    readonly index: ContextIndex,
    private readonly storage: IndexStorage,
  ) {}

  /** Whether it has caught up once. */
  get isLoaded(): boolean {
    return this.#wholeAt !== NOT_LOADED;
  }

  /** Resolves once the index has reached `change`. Without one, the end of the log as it is now. */
  async catchUp(wanted?: number): Promise<void> {
    this.isInUse = true;
    const change = wanted ?? (await this.storage.records.lastChange());
    const isBehind = () => this.#wholeAt < change;
    if (!isBehind()) {
      return;
    }
    const turn = this.#lastTurn.then(async () => {
      if (isBehind()) {
        // Where much has changed, another process may well have indexed it already.
        if (!this.isLoaded || change - this.index.lastChange > PAGES_PER_READ) {
          await this.#loadSegments();
        }
        const hasAll = await this.#readLog(END_OF_LOG, change);
        this.#wholeAt = hasAll ? this.index.lastChange : change;
      }
    });
    this.#lastTurn = turn.catch(() => {});
    await turn;
  }

  /** Merges small segments and stores large ones. Only one call may run at a time. */
  async fold(minStoredSize = MIN_STORED_SIZE): Promise<void> {
    await mergeSegments(this.index);
    for (const range of this.#damaged.splice(0)) {
      await this.storage.write(({ segments }) => segments.discard(SEGMENT_FORMAT, range));
    }
    for (const segment of [...this.index.segments]) {
      if (!segment.isStored && segment.size >= minStoredSize) {
        const content = { pageKeys: segment.data.pages.key, bytes: toBytes(segment.data) };
        const { range } = segment;
        await this.storage.write(({ segments }) => segments.save(SEGMENT_FORMAT, range, content));
        segment.isStored = true;
      }
    }
  }

  dropDamaged(key: number): void {
    this.storage.log.error({ page: key }, 'a page is damaged; search leaves it out');
    this.index.drop(key);
  }

  async #loadSegments(): Promise<void> {
    const pace = new Pace();
    for (const range of await this.storage.records.segments.ranges(SEGMENT_FORMAT)) {
      // One that overlaps may be a merger of what this index holds, with little added.
      const { lastChange } = this.index;
      const isWanted = this.isLoaded ? range.after >= lastChange : range.last > lastChange;
      const segment = isWanted && (await this.#open(range));
      if (segment) {
        await this.#readLog(range.after);
        this.index.append(segment);
      }
      if (pace.isDue) {
        await pace.rest();
      }
    }
  }

  async #open(range: ChangeRange): Promise<Segment | undefined> {
    const { records, log } = this.storage;
    try {
      const bytes = await records.segments.open(SEGMENT_FORMAT, range);
      return bytes && Object.assign(new Segment(range, fromBytes(bytes)), { isStored: true });
    } catch (error) {
      if (!(error instanceof DamagedDataError)) {
        throw error;
      }
      log.warn(range, 'an index segment cannot be read; rebuilding it from pages');
      this.#damaged.push(range);
      return undefined;
    }
  }

  /**
   * Indexes the changes between the index's end and `last`. An import can move the end of the log
   * faster than this follows, so it stops once it has every page that existed at `enough`.
   * False if it has stopped there.
   */
  async #readLog(last: number, enough = END_OF_LOG): Promise<boolean> {
    const { index, storage } = this;
    const pace = new Pace();
    let builder = new SegmentBuilder(pace);
    let keys = new Set<number>();
    let after = index.lastChange;
    const finish = async (through: number) => {
      index.append(await builder.finish({ after: index.lastChange, last: through }));
      builder = new SegmentBuilder(pace);
      keys = new Set();
    };

    let hasMore = after < last;
    while (hasMore) {
      const changes = await storage.records.changes({ after, last }, PAGES_PER_READ);
      hasMore = changes.length === PAGES_PER_READ;
      for (const change of changes) {
        if (change.state === 'damaged') {
          this.dropDamaged(change.key);
        }
        // A page that is changed while the log is being read comes up a second time.
        if (builder.size >= MAX_SEGMENT_SIZE || keys.has(change.key)) {
          await finish(after);
        }
        await builder.add(change);
        keys.add(change.key);
        after = change.change;
      }
      if (hasMore && after >= enough && !(await storage.records.hasChangedSince(after, enough))) {
        break;
      }
    }
    const through = last === END_OF_LOG ? after : last;
    if (through > index.lastChange) {
      await finish(through);
    }
    return !hasMore;
  }
}
