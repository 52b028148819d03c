import type { Sql } from '../database/database.ts';
import { type ContextBinding, isVisible } from './binding.ts';
import { unlessDamaged } from './damage.ts';
import type { Page, SealedPage } from './page-sealing.ts';
import { openVisibleVersion } from './visible-pages.ts';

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

  async numbered(page: Page, number: number): Promise<Version | undefined> {
    const [row] = await this.#rows(page, number, 1);
    return row && this.#open(row, number);
  }

  /** Up to `limit` versions, oldest first, from the one numbered `first`. A damaged one leaves a gap. */
  async range(page: Page, first: number, limit: number): Promise<Version[]> {
    const rows = await this.#rows(page, first, limit);
    return rows.flatMap((row, index) => unlessDamaged(() => this.#open(row, first + index)) ?? []);
  }

  /** The one whose `updated` this is. */
  async stamped(page: Page, updated: string): Promise<Page | undefined> {
    const row = await this.#visible(page)
      .select(['page_key as key', 'version', 'sealed'])
      .where('current_from', '=', Date.parse(updated))
      .executeTakeFirst();
    return row && openVisibleVersion(this.binding, row);
  }

  #open(row: SealedPage & { current_until: number }, number: number): Version | undefined {
    const state = openVisibleVersion(this.binding, row);
    return state && { ...state, number, currentUntil: row.current_until };
  }

  #rows(page: Page, first: number, limit: number) {
    return this.#visible(page)
      .select(['page_key as key', 'version', 'sealed', 'current_until'])
      .orderBy('version')
      .limit(limit)
      .offset(first - 1)
      .execute();
  }

  #visible(page: Page) {
    return this.sql
      .selectFrom('page_versions')
      .where('context_id', '=', this.binding.contextId)
      .where('page_key', '=', page.key)
      .where(isVisible('page_versions', this.binding.visibility));
  }
}
