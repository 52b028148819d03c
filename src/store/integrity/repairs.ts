import { sql as raw } from 'kysely';
import { type AuditRow, entryForDamaged } from '../context/audit-rows.ts';
import type { ContextBinding } from '../context/binding.ts';
import { firstSound } from '../context/damage.ts';
import { openPage, type Page } from '../context/page-sealing.ts';
import type { Sql } from '../database/database.ts';
import { isAt, type RowAddress } from '../keys/sealed-rows.ts';

/** Changes to rows that an inspection found damaged. Make them under the context's lock. */
export class Repairs {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async set(row: RowAddress, columns: Record<string, unknown>): Promise<void> {
    const pairs = Object.entries(columns).map(([name, value]) => raw`${raw.ref(name)} = ${value}`);
    await raw`
      UPDATE ${raw.table(row.table)} SET ${raw.join(pairs)}
      WHERE context_id = ${this.binding.contextId} AND ${isAt(row)}`.execute(this.sql);
  }

  async remove(row: RowAddress): Promise<void> {
    await raw`
      DELETE FROM ${raw.table(row.table)}
      WHERE context_id = ${this.binding.contextId} AND ${isAt(row)}`.execute(this.sql);
  }

  /** The log never loses a line, so this stores the entry that has been shown in its place. */
  async markAuditEntry(row: AuditRow): Promise<void> {
    await this.sql
      .updateTable('audit_entries')
      .set({ entry: JSON.stringify(entryForDamaged(row)), categories: ' audit ' })
      .where((eb) => eb.and({ context_id: this.binding.contextId, position: row.position }))
      .execute();
  }

  async page(key: number): Promise<Page> {
    const row = await this.#pageRow(key)
      .select(['key', 'version', 'sealed'])
      .$narrowType<{ sealed: Buffer }>()
      .executeTakeFirstOrThrow();
    return openPage(this.binding.keys, row);
  }

  async isUnapproved(pageKey: number): Promise<boolean> {
    const row = await this.#pageRow(pageKey).select('review_state').executeTakeFirst();
    return row !== undefined && row.review_state !== 'approved';
  }

  async lastSoundVersion(pageKey: number): Promise<Page | undefined> {
    const versions = this.sql
      .selectFrom('page_versions')
      .select(['page_key as key', 'version', 'sealed'])
      .where((eb) => eb.and({ context_id: this.binding.contextId, page_key: pageKey }))
      .orderBy('version', 'desc');
    return (await firstSound(versions, 1, (row) => openPage(this.binding.keys, row)))[0];
  }

  #pageRow(key: number) {
    return this.sql
      .selectFrom('pages')
      .where((eb) => eb.and({ context_id: this.binding.contextId, key }));
  }
}
