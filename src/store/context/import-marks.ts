import type { Sql } from '../database/database.ts';

/**
 * Marks the latest stretch of the change log that only a running import has written. Nobody has been
 * told of those pages yet, so a search need not wait until they are indexed.
 */
export class ImportMarks {
  constructor(
    private readonly sql: Sql,
    private readonly contextId: string,
  ) {}

  /** Runs one batch of an import. Call it under the context's lock. */
  async cover(batch: () => Promise<void>): Promise<void> {
    const after = await this.lastAcknowledged();
    await batch();
    await this.#context()
      .set((eb) => ({ import_after: after, import_last: eb.ref('last_change') }))
      .execute();
  }

  /** Call it before an import is acknowledged. */
  async clear(): Promise<void> {
    await this.#context().set({ import_after: null, import_last: null }).execute();
  }

  /** Any other change moves the log past the mark, and so puts all before it in reach. */
  async lastAcknowledged(): Promise<number> {
    const log = await this.sql
      .selectFrom('contexts')
      .select(['last_change', 'import_after', 'import_last'])
      .where('id', '=', this.contextId)
      .executeTakeFirst();
    const isImporting = log?.import_last === log?.last_change;
    return (isImporting ? log?.import_after : log?.last_change) ?? 0;
  }

  #context() {
    return this.sql.updateTable('contexts').where('id', '=', this.contextId);
  }
}
