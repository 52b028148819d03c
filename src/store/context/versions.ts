import type { Sql } from '../database/database.ts';
import { type ContextBinding, isVisible } from './binding.ts';
import { openPage, type Page } from './page-sealing.ts';

export interface Version extends Page {
  /** From 1 for the oldest, counting only what this caller may see, so that no gap tells more. */
  number: number;
  currentUntil: number;
}

/** Earlier states of a visible page. One that was sensitive in its day stays so. */
export class VersionRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async count(page: Page): Promise<number> {
    const { count } = await this.#visible(page)
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .executeTakeFirstOrThrow();
    return count;
  }

  /** Up to `limit` versions, oldest first, starting with the one numbered `first`. */
  async range(page: Page, first: number, limit: number): Promise<Version[]> {
    const rows = await this.#visible(page)
      .select(['page_key as key', 'version', 'sealed', 'current_until'])
      .orderBy('version')
      .limit(limit)
      .offset(first - 1)
      .execute();
    return rows.map((row, index) => ({
      ...openPage(this.binding.keys, row),
      number: first + index,
      currentUntil: row.current_until,
    }));
  }

  /** The one whose `updated` this is. */
  async stamped(page: Page, updated: string): Promise<Page | undefined> {
    const row = await this.#visible(page)
      .select(['page_key as key', 'version', 'sealed'])
      .where('current_from', '=', Date.parse(updated))
      .executeTakeFirst();
    return row && openPage(this.binding.keys, row);
  }

  #visible(page: Page) {
    return this.sql
      .selectFrom('page_versions')
      .where('context_id', '=', this.binding.contextId)
      .where('page_key', '=', page.key)
      .where(isVisible('page_versions', this.binding.visibility));
  }
}
