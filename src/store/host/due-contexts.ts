import { isOverdue } from '../context/holdings.ts';
import type { Sql } from '../database/database.ts';
import { isExpiredSlot } from '../keys/slots.ts';

/** Which contexts have background work, found without a query for each. */
export class DueContexts {
  constructor(private readonly sql: Sql) {}

  /** Those with overdue pages or files, or with a partition that may archive. */
  async forSweeping(now: number): Promise<string[]> {
    const { sql } = this;
    const rows = await sql
      .selectFrom('pages')
      .select('context_id')
      .where(isOverdue(now))
      .union(sql.selectFrom('files').select('context_id').where('expires_at', '<=', now))
      .union(sql.selectFrom('partitions').select('context_id').where('may_archive', '=', 1))
      .execute();
    return rows.map((row) => row.context_id);
  }

  async withExpiredSlots(now: number): Promise<string[]> {
    const rows = await this.sql
      .selectFrom('key_slots')
      .select('context_id')
      .distinct()
      .where(isExpiredSlot(now))
      .execute();
    return rows.map((row) => row.context_id);
  }

  async anyWithUserKeys(): Promise<boolean> {
    const query = this.sql.selectFrom('contexts').select('id').where('custody', '!=', 'host');
    return (await query.limit(1).executeTakeFirst()) !== undefined;
  }
}
