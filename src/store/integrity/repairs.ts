import { sql as raw } from 'kysely';
import { PcpError } from '../../pcp/errors.ts';
import { type AuditRow, entryForDamaged } from '../context/audit-rows.ts';
import type { ContextBinding } from '../context/binding.ts';
import { firstSound, unlessDamaged } from '../context/damage.ts';
import { openPage, type Page, type SealedPage } from '../context/page-sealing.ts';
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

  /** Whoever may see it. Undefined unless it opens, as its row's version or as the one given. */
  async page(key: number, version?: number): Promise<Page | undefined> {
    const row = await this.sql
      .selectFrom('pages')
      .select(['version', 'sealed'])
      .where((eb) => eb.and({ context_id: this.binding.contextId, key }))
      .executeTakeFirst();
    if (!row?.sealed) {
      return undefined;
    }
    const page = { key, version: version ?? row.version, sealed: row.sealed };
    return unlessLost(() => openPage(this.binding.keys, page));
  }

  /** Gives the row that one of `values` which was sealed for it, if any was. */
  async takeBack({ key, version }: Omit<SealedPage, 'sealed'>, values: Buffer[]): Promise<boolean> {
    const { contextId, keys } = this.binding;
    const own = values.find((sealed) => unlessLost(() => openPage(keys, { key, version, sealed })));
    if (own) {
      await this.sql
        .updateTable('pages')
        .set({ sealed: own })
        .where((eb) => eb.and({ context_id: contextId, key }))
        .execute();
    }
    return own !== undefined;
  }

  /** One that waits for review, or was rejected. */
  async hasOpenProposal(pageKey: number): Promise<boolean> {
    const row = await this.sql
      .selectFrom('proposals')
      .select('id')
      .where((eb) => eb.and({ context_id: this.binding.contextId, page_key: pageKey }))
      .where('review_state', '!=', 'approved')
      .executeTakeFirst();
    return row !== undefined;
  }

  async versionAfterHistory(pageKey: number): Promise<number> {
    const newest = await this.#versions(pageKey).limit(1).executeTakeFirst();
    return (newest?.version ?? 0) + 1;
  }

  async lastSoundVersion(pageKey: number): Promise<Page | undefined> {
    const open = (row: SealedPage) => unlessLost(() => openPage(this.binding.keys, row));
    return (await firstSound(this.#versions(pageKey), 1, open))[0];
  }

  #versions(pageKey: number) {
    return this.sql
      .selectFrom('page_versions')
      .select(['page_key as key', 'version', 'sealed'])
      .where((eb) => eb.and({ context_id: this.binding.contextId, page_key: pageKey }))
      .orderBy('version', 'desc');
  }
}

/** Under the lock no rotation can have begun, so a row that names the next key is damaged too. */
function unlessLost(open: () => Page): Page | undefined {
  try {
    return unlessDamaged(open);
  } catch (error) {
    if (error instanceof PcpError && error.code === 'locked') {
      return undefined;
    }
    throw error;
  }
}
