import { sql as raw } from 'kysely';
import type { Uses } from '../context/page-uses.ts';
import type { Sql } from '../database/database.ts';

export interface PageUses extends Uses {
  contextId: string;
  key: number;
}

/** Adds to the counts of use. They are stored after their requests have ended, without keys. */
export class PageUseChanges {
  constructor(private readonly sql: Sql) {}

  /**
   * For PostgreSQL, where `add` needs each context's lock so that a page that is being erased gets
   * no new row. Gives the uses whose lock it got. It waits only for a lone context: waiting for one
   * of many would hold up the writes of all the others, and could deadlock.
   */
  async lock(uses: readonly PageUses[]): Promise<PageUses[]> {
    const ids = [...new Set(uses.map(({ contextId }) => contextId))];
    const rows = await this.sql
      .selectFrom('contexts')
      .select('id')
      .where('id', 'in', ids)
      .forNoKeyUpdate()
      .$if(ids.length > 1, (query) => query.skipLocked())
      .execute();
    const locked = new Set(rows.map(({ id }) => id));
    return uses.filter(({ contextId }) => locked.has(contextId));
  }

  async add(uses: readonly PageUses[]): Promise<void> {
    if (uses.length === 0) {
      return;
    }
    const whole = (number: number) => raw`CAST(${number} AS BIGINT)`;
    const rows = uses.map(
      ({ contextId, key, count, lastAt }) =>
        raw`(${contextId}, ${whole(key)}, ${whole(count)}, ${whole(lastAt)})`,
    );
    // Another node may have stored a later use already.
    await raw`
      WITH used (context_id, page_key, uses, last_used_at) AS (VALUES ${raw.join(rows)})
      INSERT INTO page_uses (context_id, page_key, uses, last_used_at)
      SELECT * FROM used WHERE (
        SELECT sealed IS NOT NULL FROM pages
        WHERE context_id = used.context_id AND key = used.page_key
      )
      ON CONFLICT (context_id, page_key) DO UPDATE SET
        uses = page_uses.uses + excluded.uses,
        last_used_at = CASE WHEN page_uses.last_used_at > excluded.last_used_at
          THEN page_uses.last_used_at ELSE excluded.last_used_at END
    `.execute(this.sql);
  }
}
