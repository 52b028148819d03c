import type { Sql } from '../database/database.ts';
import type { ContextBinding } from './binding.ts';

export interface Uses {
  count: number;
  lastAt: number;
}

/** How often pages were found or read. The access log tells as much, so it is not sealed. */
export class PageUseRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** By key, whoever may read the page. Without `keys`, of every page that has been used. */
  async of(keys?: readonly number[]): Promise<Map<number, Uses>> {
    if (keys?.length === 0) {
      return new Map();
    }
    const rows = await this.sql
      .selectFrom('page_uses')
      .select(['page_key', 'uses', 'last_used_at'])
      .where('context_id', '=', this.binding.contextId)
      .$if(keys !== undefined, (query) => query.where('page_key', 'in', keys ?? []))
      .execute();
    return new Map(
      rows.map((row) => [row.page_key, { count: row.uses, lastAt: row.last_used_at }]),
    );
  }
}
