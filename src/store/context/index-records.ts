import type { Sql } from '../database/database.ts';
import { precompiled } from '../database/precompiled.ts';
import type { ContextBinding } from './binding.ts';
import { unlessDamaged } from './damage.ts';
import { ImportMarks } from './import-marks.ts';
import { type ChangeRange, IndexSegments } from './index-segments.ts';
import { IndexVectors } from './index-vectors.ts';
import { openPage, type Page } from './page-sealing.ts';
import { isPublished } from './staged.ts';

/** A page's latest change. */
export interface PageChange {
  key: number;
  change: number;
  state: Page | 'deleted' | 'damaged';
}

function pagesOf(sql: Sql, contextId: string) {
  return sql
    .selectFrom('pages')
    .select(['key', 'last_change as change', 'version', 'deleted_at', 'sealed'])
    .where('context_id', '=', contextId)
    .where(isPublished(contextId));
}

const selectChanges = precompiled(
  (sql, { contextId, after, last, limit }: ChangeRange & { contextId: string; limit: number }) =>
    pagesOf(sql, contextId)
      .where('last_change', '>', after)
      .where('last_change', '<=', last)
      .orderBy('last_change')
      .limit(limit),
);

const selectPage = precompiled((sql, { contextId, key }: { contextId: string; key: number }) =>
  pagesOf(sql, contextId).where('key', '=', key),
);

/**
 * What the search index is made from and kept in. One index serves all of a context's callers, so
 * this handle alone ignores the caller's visibility: nothing read here may reach a result unmasked.
 */
export class IndexRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  get segments(): IndexSegments {
    return new IndexSegments(this.sql, this.binding);
  }

  get vectors(): IndexVectors {
    return new IndexVectors(this.sql, this.binding);
  }

  get imports(): ImportMarks {
    return new ImportMarks(this.sql, this.binding.contextId);
  }

  /** The change log, oldest first. */
  async changes({ after, last }: ChangeRange, limit: number): Promise<PageChange[]> {
    const { contextId } = this.binding;
    const rows = await selectChanges(this.sql, { contextId, after, last, limit });
    return rows.map((row) => this.#toChange(row));
  }

  async latestChangeOf(key: number): Promise<PageChange> {
    const [row] = await selectPage(this.sql, { contextId: this.binding.contextId, key });
    return row ? this.#toChange(row) : { key, change: 0, state: 'deleted' };
  }

  async lastChange(): Promise<number> {
    const context = await this.sql
      .selectFrom('contexts')
      .select('last_change')
      .where('id', '=', this.binding.contextId)
      .executeTakeFirst();
    return context?.last_change ?? 0;
  }

  /** Whether a page that existed at the change `existedAt` has its place in the log after `change`. */
  async hasChangedSince(change: number, existedAt: number): Promise<boolean> {
    const row = await this.sql
      .selectFrom('pages')
      .select('key')
      .where('context_id', '=', this.binding.contextId)
      .where('last_change', '>', change)
      // A key is the number of the page's first change. `+ 0` keeps the planner on the log's index.
      .where((eb) => eb(eb('key', '+', 0), '<=', existedAt))
      .limit(1)
      .executeTakeFirst();
    return row !== undefined;
  }

  /** Check it under the lock before storing anything: what was purged must not come back. */
  async isAtEpoch(epoch: number): Promise<boolean> {
    const context = await this.sql
      .selectFrom('contexts')
      .select('epoch')
      .where('id', '=', this.binding.contextId)
      .executeTakeFirst();
    return context?.epoch === epoch;
  }

  /** Removes all that was derived from these pages. The new epoch empties every process's memory. */
  async forget(pageKeys: ReadonlySet<number>): Promise<void> {
    await this.segments.forget(pageKeys);
    await this.vectors.forget(pageKeys);
    await this.sql
      .updateTable('contexts')
      .set((eb) => ({ epoch: eb('epoch', '+', 1) }))
      .where('id', '=', this.binding.contextId)
      .execute();
  }

  /** Takes or renews the turn to embed the backlog. False while another process has it. */
  async takeLease(model: string, holder: string, duration: number): Promise<boolean> {
    const { contextId, now } = this.binding;
    const lease = { holder, expires_at: now + duration };
    const taken = await this.sql
      .insertInto('index_leases')
      .values({ context_id: contextId, model, ...lease })
      .onConflict((conflict) =>
        conflict
          .columns(['context_id', 'model'])
          .doUpdateSet(lease)
          .where((eb) =>
            eb('index_leases.holder', '=', holder).or('index_leases.expires_at', '<=', now),
          ),
      )
      .returning('holder')
      .executeTakeFirst();
    return taken !== undefined;
  }

  /** Notes that nothing up to that change waits for the model, so that no node need look. */
  async markEmbedded(model: string, mark: { epoch: number; last_change: number }): Promise<void> {
    await this.sql
      .insertInto('index_marks')
      .values({ context_id: this.binding.contextId, model, ...mark })
      .onConflict((conflict) => conflict.columns(['context_id', 'model']).doUpdateSet(mark))
      .execute();
  }

  async releaseLease(holder: string): Promise<void> {
    await this.sql
      .deleteFrom('index_leases')
      .where('context_id', '=', this.binding.contextId)
      .where('holder', '=', holder)
      .execute();
  }

  #toChange(row: PageRow): PageChange {
    const { key, change, version, sealed } = row;
    if (row.deleted_at !== null || sealed === null) {
      return { key, change, state: 'deleted' };
    }
    const page = unlessDamaged(() => openPage(this.binding.keys, { key, version, sealed }));
    return { key, change, state: page ?? 'damaged' };
  }
}

interface PageRow {
  key: number;
  change: number;
  version: number;
  deleted_at: number | null;
  sealed: Buffer | null;
}
