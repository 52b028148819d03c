import { UNDO_DAYS } from '../../pcp/limits.ts';
import { DAY } from '../../pcp/time.ts';
import type { Sql } from '../database/database.ts';
import { type ContextBinding, isVisible } from './binding.ts';
import { digestPath, openPage, type Page } from './page-sealing.ts';

export interface DeletedPage extends Page {
  deletedAt: number;
}

/** Reads current pages. One that the caller may not see is not found, and is never unsealed. */
export class PageRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async byPath(path: string): Promise<Page | undefined> {
    const page = await this.byPathInAnyCase(path);
    return page?.path === path ? page : undefined;
  }

  async byPathInAnyCase(path: string): Promise<Page | undefined> {
    const digest = digestPath(this.binding.keys, path);
    const row = await this.#current().where('path_digest', '=', digest).executeTakeFirst();
    return row && openPage(this.binding.keys, row);
  }

  async byId(id: string): Promise<Page | undefined> {
    const row = await this.#current().where('id', '=', id).executeTakeFirst();
    return row && openPage(this.binding.keys, row);
  }

  /** In the order of `keys`, without those that are no longer current or visible. */
  async byKeys(keys: readonly number[]): Promise<Page[]> {
    if (keys.length === 0) {
      return [];
    }
    const rows = await this.#current().where('key', 'in', keys).execute();
    rows.sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key));
    return rows.map((row) => openPage(this.binding.keys, row));
  }

  async count(): Promise<number> {
    const { count } = await this.#current()
      .clearSelect()
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .executeTakeFirstOrThrow();
    return count;
  }

  /** Deleted pages that can still be brought back, newest first. */
  async inBin(filter: { id?: string; limit: number }): Promise<DeletedPage[]> {
    const rows = await this.#visible()
      .select('deleted_at')
      .where('deleted_at', '>', this.binding.now - UNDO_DAYS * DAY)
      .where('sealed', 'is not', null)
      .$if(filter.id !== undefined, (query) => query.where('id', '=', filter.id ?? null))
      .orderBy('deleted_at', 'desc')
      .limit(filter.limit)
      .$narrowType<{ deleted_at: number }>()
      .execute();
    return rows.map((row) => ({ ...openPage(this.binding.keys, row), deletedAt: row.deleted_at }));
  }

  #current() {
    return this.#visible().where('deleted_at', 'is', null);
  }

  #visible() {
    const { contextId, visibility, now } = this.binding;
    return this.sql
      .selectFrom('pages')
      .select(['key', 'version', 'sealed'])
      .where('context_id', '=', contextId)
      .where((eb) => isVisible(eb, visibility))
      .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now))
      .$narrowType<{ sealed: Buffer }>();
  }
}
