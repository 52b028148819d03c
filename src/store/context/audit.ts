import { type Insertable, sql as raw } from 'kysely';
import type { AuditEntry } from '../../pcp/audit-entry.ts';
import type { Sql } from '../database/database.ts';
import { precompiled } from '../database/precompiled.ts';
import { HostValues } from '../host/host-values.ts';
import type { Tables } from '../tables.ts';
import { AUDIT_ROW, entryForDamaged, soundEntry } from './audit-rows.ts';
import type { ContextBinding } from './binding.ts';
import { isPublishedEntry } from './staged.ts';

export interface AuditFilter {
  since?: number;
  until?: number;
  principal?: string;
  /** Null finds the calls that were made for nobody else. */
  onBehalfOf?: string | null;
  grant?: string;
  category?: string;
  /** Whether the call was made under a grant. */
  byClient?: boolean;
  /** Only entries older than the one at this position. */
  before?: number;
  limit: number;
}

export interface LoggedEntry {
  /** Counts the entries of the whole host, so it must not be shown as it is. */
  position: number;
  entry: AuditEntry;
}

const DROPPED_PER_STEP = 500;

const insertEntry = precompiled((sql, row: Insertable<Tables['audit_entries']>) =>
  sql.insertInto('audit_entries').values(row),
);

export class AuditRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** A restored entry keeps its spelling, and is hidden until its restore is published. */
  async append(entry: AuditEntry, restored?: { line: string; staging: string }): Promise<void> {
    await insertEntry(this.sql, {
      context_id: this.binding.contextId,
      at: Date.parse(entry.at),
      principal: entry.principal ?? null,
      on_behalf_of: entry.on_behalf_of ?? null,
      grant_id: entry.grant ?? null,
      // Spaces on both sides, so that a search for one category matches no part of another.
      categories: ` ${entry.categories.join(' ')} `,
      staging: restored?.staging ?? null,
      entry: restored?.line ?? JSON.stringify(entry),
    });
  }

  /** Each entry's JSON as it is stored, oldest first, in batches. */
  async *lines(filter: Omit<AuditFilter, 'limit'> = {}): AsyncGenerator<string[]> {
    const query = this.#matching(filter).orderBy('position').limit(1000);
    let rows = await query.execute();
    for (let last = rows.at(-1); last; last = rows.at(-1)) {
      yield rows.map((row) => (soundEntry(row) ? row.entry : JSON.stringify(entryForDamaged(row))));
      rows = await query.where('position', '>', last.position).execute();
    }
  }

  /** Newest first. */
  async list(filter: AuditFilter): Promise<LoggedEntry[]> {
    const rows = await this.#matching(filter)
      .orderBy('position', 'desc')
      .limit(filter.limit)
      .execute();
    return rows.map((row) => ({
      position: row.position,
      entry: soundEntry(row) ?? entryForDamaged(row),
    }));
  }

  /**
   * Looks only at the first entries, since the log has no index by time, and passes over any that
   * are dated in the future. Gives how many it dropped.
   */
  async dropSomeBefore(time: number): Promise<number> {
    const { contextId, now } = this.binding;
    const first = await this.#matching({ until: now })
      .orderBy('position')
      .limit(DROPPED_PER_STEP)
      .execute();
    const old = first.filter(({ at }) => at < time).map(({ position }) => position);
    if (old.length > 0) {
      await this.sql.deleteFrom('audit_entries').where('position', 'in', old).execute();
      await new HostValues(this.sql).settle(`log_pruned ${contextId}`, 'yes');
    }
    return old.length;
  }

  async hasDroppedAny(): Promise<boolean> {
    return (await new HostValues(this.sql).get(`log_pruned ${this.binding.contextId}`)) === 'yes';
  }

  #matching(filter: Omit<AuditFilter, 'limit'>) {
    let query = this.sql
      .selectFrom('audit_entries')
      .select(AUDIT_ROW)
      .where('context_id', '=', this.binding.contextId)
      .where(isPublishedEntry(this.binding.contextId));

    const comparisons = [
      ['at', '>=', filter.since],
      ['at', '<=', filter.until],
      ['principal', '=', filter.principal],
      ['on_behalf_of', filter.onBehalfOf === null ? 'is' : '=', filter.onBehalfOf],
      ['grant_id', '=', filter.grant],
      ['position', '<', filter.before],
    ] as const;
    for (const [column, operator, value] of comparisons) {
      if (value !== undefined) {
        query = query.where(column, operator, value);
      }
    }
    if (filter.byClient !== undefined) {
      query = query.where('grant_id', filter.byClient ? 'is not' : 'is', null);
    }
    if (filter.category !== undefined) {
      const pattern = `% ${filter.category.replace(/[!%_]/g, '!$&')} %`;
      query = query.where(raw<boolean>`categories LIKE ${pattern} ESCAPE '!'`);
    }
    return query;
  }
}
