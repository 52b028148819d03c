import { UNDO_DAYS } from '../../pcp/limits.ts';
import { DAY } from '../../pcp/time.ts';
import { inBatches } from '../database/batches.ts';
import type { Sql } from '../database/database.ts';
import { lastsBeyond } from '../database/expiry.ts';
import { type ContextBinding, isVisible } from './binding.ts';
import { type OrDamaged, openEach, orDamaged } from './damage.ts';
import type { Page } from './page-sealing.ts';
import { openVisibleProposal, type Proposal } from './proposals.ts';
import { isPublished } from './staged.ts';
import { openVisiblePage, openVisibleVersion } from './visible-pages.ts';

const ROWS_PER_READ = 100;

/**
 * The pages that have expired, or have been in the bin for too long, and still have their content.
 * With OR in place of the union, SQLite would read every page.
 */
export function overduePages(sql: Sql, now: number) {
  const stored = sql
    .selectFrom('pages')
    .select(['context_id', 'key'])
    .where('sealed', 'is not', null);
  return stored
    .where('expires_at', '<=', now)
    .unionAll(stored.where('deleted_at', '<=', now - UNDO_DAYS * DAY).where(lastsBeyond(now)))
    .as('pages');
}

/**
 * Every row of content that is still stored, deleted and expired ones included, as far as the
 * caller may see. For erasure and retention, which must find what no read would return.
 */
export class Holdings {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async *pages(): AsyncGenerator<OrDamaged<Page>> {
    const rows = inBatches<{ key: number; version: number; sealed: Buffer }>((last) =>
      this.#pages()
        .select(['key', 'version', 'sealed'])
        .where('key', '>', last?.key ?? 0)
        .orderBy('key')
        .limit(ROWS_PER_READ)
        .$narrowType<{ sealed: Buffer }>()
        .execute(),
    );
    yield* openEach(rows, (row) => openVisiblePage(this.binding, row));
  }

  /** Of visible pages, or of the one with this key. */
  async *versions(pageKey?: number): AsyncGenerator<OrDamaged<Page>> {
    const { contextId, visibility } = this.binding;
    const rows = inBatches<{ key: number; version: number; sealed: Buffer }>((last) =>
      this.sql
        .selectFrom('page_versions')
        .select(['page_key as key', 'version', 'sealed'])
        .where((eb) => eb.and({ context_id: contextId, page_key: pageKey }))
        .where(isVisible('page_versions', visibility))
        .where((eb) => eb.exists(this.#pages().select('key').where('key', '=', eb.ref('page_key'))))
        .where((eb) =>
          eb(eb.refTuple('page_key', 'version'), '>', eb.tuple(last?.key ?? 0, last?.version ?? 0)),
        )
        .orderBy('page_key')
        .orderBy('version')
        .limit(ROWS_PER_READ)
        .execute(),
    );
    yield* openEach(rows, (row) => openVisibleVersion(this.binding, row));
  }

  /** All, or the one with this id. */
  async *proposals(only?: string): AsyncGenerator<OrDamaged<Proposal & { pageKey: number }>> {
    const { contextId, visibility } = this.binding;
    const rows = inBatches<{ id: string; page_key: number; sealed: Buffer }>((last) =>
      this.sql
        .selectFrom('proposals')
        .select(['id', 'page_key', 'sealed'])
        .where((eb) => eb.and({ context_id: contextId, id: only }))
        .where(isVisible('proposals', visibility))
        .where((eb) => eb.exists(this.#pages().select('key').where('key', '=', eb.ref('page_key'))))
        .where('id', '>', last?.id ?? '')
        .orderBy('id')
        .limit(ROWS_PER_READ)
        .execute(),
    );
    yield* openEach(rows, ({ id, page_key, sealed }) => {
      const proposal = openVisibleProposal(this.binding, id, sealed);
      return proposal && { ...proposal, pageKey: page_key };
    });
  }

  /** Undefined once it is gone. */
  async page(key: number): Promise<OrDamaged<Page> | undefined> {
    const row = await this.#pages()
      .select(['key', 'version', 'sealed'])
      .where('key', '=', key)
      .$narrowType<{ sealed: Buffer }>()
      .executeTakeFirst();
    return row && orDamaged(() => openVisiblePage(this.binding, row));
  }

  /** The keys of pages that have expired, or can no longer be brought back. It opens none. */
  async overdue(limit: number): Promise<number[]> {
    const { contextId, now } = this.binding;
    const rows = await this.sql
      .selectFrom(overduePages(this.sql, now))
      .select('key')
      .where('context_id', '=', contextId)
      .where(isPublished(contextId))
      .limit(limit)
      .execute();
    return rows.map(({ key }) => key);
  }

  async hasExpiredFiles(): Promise<boolean> {
    const row = await this.sql
      .selectFrom('files')
      .select('id')
      .where('context_id', '=', this.binding.contextId)
      .where('expires_at', '<=', this.binding.now)
      .executeTakeFirst();
    return row !== undefined;
  }

  async removeVersion({ key, version }: Pick<Page, 'key' | 'version'>): Promise<void> {
    await this.sql
      .deleteFrom('page_versions')
      .where((eb) => eb.and({ context_id: this.binding.contextId, page_key: key, version }))
      .execute();
  }

  async removeProposal(id: string): Promise<void> {
    await this.sql
      .deleteFrom('proposals')
      .where((eb) => eb.and({ context_id: this.binding.contextId, id }))
      .execute();
  }

  /** Held exports past their time, and uploads that were cut off. */
  async removeExpiredFiles(): Promise<void> {
    await this.sql
      .deleteFrom('files')
      .where('context_id', '=', this.binding.contextId)
      .where('expires_at', '<=', this.binding.now)
      .execute();
  }

  #pages() {
    return this.sql
      .selectFrom('pages')
      .where('pages.context_id', '=', this.binding.contextId)
      .where('pages.sealed', 'is not', null)
      .where(isPublished(this.binding.contextId))
      .where(isVisible('pages', this.binding.visibility));
  }
}
