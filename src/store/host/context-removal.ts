import type { Sql } from '../database/database.ts';
import { HostValues } from './host-values.ts';

const COUNTED_TABLES = {
  pages: 'pages',
  files: 'files',
  profile: 'profile_documents',
  grants: 'grants',
  keys: 'context_keys',
  key_slots: 'key_slots',
  audit: 'audit_entries',
} as const;

/** Removes a whole context, and counts what it holds before and after. */
export class ContextRemoval {
  constructor(private readonly sql: Sql) {}

  /** Every other row follows by its foreign key; the handle stays claimed. Gives its last epoch. */
  async remove(id: string): Promise<number> {
    const removed = await this.sql
      .deleteFrom('contexts')
      .where('id', '=', id)
      .returning('epoch')
      .executeTakeFirst();
    await this.sql.deleteFrom('audit_entries').where('context_id', '=', id).execute();
    await new HostValues(this.sql).remove(`log_pruned ${id}`);
    return removed?.epoch ?? 0;
  }

  /** The rows that hold a context's content, keys and record, by the names that receipts use. */
  async countRows(id: string): Promise<Record<string, number>> {
    const counts: Record<string, number> = {};
    for (const [store, table] of Object.entries(COUNTED_TABLES)) {
      const { count } = await this.sql
        .selectFrom(table)
        .select((eb) => eb.fn.countAll().as('count'))
        .where('context_id', '=', id)
        .executeTakeFirstOrThrow();
      counts[store] = Number(count);
    }
    return counts;
  }
}
