import type { Sql } from '../database/database.ts';
import { identityOf } from '../keys/identities.ts';
import { toFlag } from '../tables/flag.ts';
import type { ContextBinding } from './binding.ts';
import { unlessDamaged } from './damage.ts';
import { holdsAny, packPageKeys } from './index-page-keys.ts';

export const VECTORS_PER_BLOCK = 256;

/** Each vector is stored as: page key (8 bytes), hash (8), scale (4), length (4), values. */
const HEADER_BYTES = 24;

export interface StoredVector {
  pageKey: number;
  /** Of the text that was embedded. */
  hash: number;
  /** What each value must be multiplied by. */
  scale: number;
  values: Int8Array;
}

export interface VectorBlock {
  position: number;
  /** Undefined where the block is damaged. */
  vectors: StoredVector[] | undefined;
}

/** Passage vectors in sealed blocks, each of one model. A new block gets a higher position. */
export class IndexVectors {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async after(model: string, position: number, limit: number): Promise<VectorBlock[]> {
    const rows = await this.#blocks(model).where('position', '>', position).limit(limit).execute();
    return rows.map((row) => this.#open(row));
  }

  /** The oldest blocks that have room left, or none while there are fewer than `count`. */
  async partlyFilled(model: string, count: number): Promise<VectorBlock[]> {
    const rows = await this.#blocks(model).where('is_full', '=', 0).limit(count).execute();
    return rows.length < count ? [] : rows.map((row) => this.#open(row));
  }

  /** The blocks with a vector of any of these pages. No other is opened. */
  async holding(model: string, pageKeys: ReadonlySet<number>): Promise<VectorBlock[]> {
    const listing = this.#all().select(['position', 'page_keys']).where('model', '=', model);
    const positions = (pageKeys.size > 0 ? await listing.execute() : [])
      .filter(({ page_keys }) => holdsAny(page_keys, pageKeys))
      .map(({ position }) => position);
    const rows =
      positions.length > 0
        ? await this.#blocks(model).where('position', 'in', positions).execute()
        : [];
    return rows.map((row) => this.#open(row));
  }

  async add(model: string, vectors: readonly StoredVector[]): Promise<void> {
    for (let start = 0; start < vectors.length; start += VECTORS_PER_BLOCK) {
      const block = vectors.slice(start, start + VECTORS_PER_BLOCK);
      await this.sql
        .insertInto('index_vectors')
        .values({
          context_id: this.binding.contextId,
          model,
          is_full: toFlag(block.length === VECTORS_PER_BLOCK),
          used_at: this.binding.now,
          page_keys: packPageKeys(block.map((vector) => vector.pageKey)),
          sealed: this.binding.keys.seal(
            identityOf.vectors(model),
            Buffer.concat(block.map(encode)),
          ),
        })
        .execute();
    }
  }

  /** False if it had gone already. */
  async discard(position: number): Promise<boolean> {
    const { numDeletedRows } = await this.sql
      .deleteFrom('index_vectors')
      .where('context_id', '=', this.binding.contextId)
      .where('position', '=', position)
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0;
  }

  /**
   * Rewrites the pages' blocks without them, for every model. Without the keys a block goes whole,
   * and its other passages are embedded again.
   */
  async forget(pageKeys: ReadonlySet<number>): Promise<void> {
    const rows = await this.#all().select(['position', 'model', 'page_keys']).execute();
    for (const { position, model, page_keys } of rows) {
      if (holdsAny(page_keys, pageKeys)) {
        const [block] = this.binding.keys.lockedBecause
          ? []
          : await this.after(model, position - 1, 1);
        await this.discard(position);
        await this.add(
          model,
          block?.vectors?.filter((other) => !pageKeys.has(other.pageKey)) ?? [],
        );
      }
    }
  }

  #open(row: { position: number; model: string; sealed: Buffer }): VectorBlock {
    const { position, model, sealed } = row;
    const plain = unlessDamaged(() => this.binding.keys.open(identityOf.vectors(model), sealed));
    return { position, vectors: plain && decode(plain) };
  }

  #blocks(model: string) {
    return this.#all()
      .select(['position', 'model', 'sealed'])
      .where('model', '=', model)
      .orderBy('position');
  }

  #all() {
    return this.sql.selectFrom('index_vectors').where('context_id', '=', this.binding.contextId);
  }
}

function encode({ pageKey, hash, scale, values }: StoredVector): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES + values.length);
  bytes.writeDoubleLE(pageKey, 0);
  bytes.writeDoubleLE(hash, 8);
  bytes.writeFloatLE(scale, 16);
  bytes.writeUInt32LE(values.length, 20);
  bytes.set(values, HEADER_BYTES);
  return bytes;
}

function decode(bytes: Buffer): StoredVector[] {
  const vectors: StoredVector[] = [];
  for (let offset = 0; offset < bytes.length; ) {
    const length = bytes.readUInt32LE(offset + 20);
    vectors.push({
      pageKey: bytes.readDoubleLE(offset),
      hash: bytes.readDoubleLE(offset + 8),
      scale: bytes.readFloatLE(offset + 16),
      values: new Int8Array(bytes.buffer, bytes.byteOffset + offset + HEADER_BYTES, length),
    });
    offset += HEADER_BYTES + length;
  }
  return vectors;
}
