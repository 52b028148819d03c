import { sql as raw } from 'kysely';
import { overduePages } from '../context/holdings.ts';
import type { Sql } from '../database/database.ts';
import { isExpiredSlot } from '../keys/slots.ts';
import { type Context, toContext } from './contexts.ts';

interface BacklogQuery {
  model: string;
  now: number;
  /** A context that was written to since then is left to the node that wrote. */
  settledBefore: number;
  /** An id. They come in that order. */
  after: string;
  limit: number;
}

/** Which contexts have background work, found without a query for each. */
export class DueContexts {
  constructor(private readonly sql: Sql) {}

  /** Those with overdue pages or files, or with a partition that may archive. */
  async forSweeping(now: number): Promise<string[]> {
    const { sql } = this;
    const rows = await sql
      .selectFrom(overduePages(sql, now))
      .select('context_id')
      .unionAll(sql.selectFrom('files').select('context_id').where('expires_at', '<=', now))
      .unionAll(sql.selectFrom('partitions').select('context_id').where('may_archive', '=', 1))
      .execute();
    return [...new Set(rows.map((row) => row.context_id))];
  }

  /** Those whose log begins before a time. The pruner's own entries would make it due for ever. */
  async forPruning(before: number, now: number, pruner: string): Promise<string[]> {
    const { rows } = await raw<{ id: string }>`
      SELECT c.id FROM contexts c WHERE ${before} > (
        SELECT e.at FROM audit_entries e
        WHERE e.context_id = c.id AND e.at <= ${now} AND coalesce(e.principal, '') != ${pruner}
          AND (e.staging IS NULL OR e.staging != coalesce(c.staging, ''))
        ORDER BY e.position LIMIT 1
      )
    `.execute(this.sql);
    return rows.map(({ id }) => id);
  }

  /** Those that have changed since nothing in them was waiting for the model. */
  async forEmbedding(query: BacklogQuery): Promise<{ context: Context; isLeased: boolean }[]> {
    const { model, now, settledBefore, after, limit } = query;
    const { rows } = await raw<Parameters<typeof toContext>[0] & { holder: string | null }>`
      SELECT c.*, lease.holder FROM contexts c
      LEFT JOIN index_marks mark ON mark.context_id = c.id AND mark.model = ${model}
      LEFT JOIN index_leases lease
        ON lease.context_id = c.id AND lease.model = ${model} AND lease.expires_at > ${now}
      WHERE c.id > ${after} AND c.custody = 'host' AND c.suspended_at IS NULL
        AND (c.epoch != coalesce(mark.epoch, c.epoch) OR c.last_change != coalesce(mark.last_change, 0))
        AND NOT EXISTS (
          SELECT 1 FROM pages WHERE context_id = c.id AND last_change = c.last_change
            AND updated_at BETWEEN ${settledBefore} AND ${now}
        )
      ORDER BY c.id LIMIT ${limit}
    `.execute(this.sql);
    return rows.map((row) => ({ context: toContext(row), isLeased: row.holder !== null }));
  }

  /** Those that have since been purged, given new keys, suspended or deleted. */
  async outdatedAmong(known: readonly Context[]): Promise<Context[]> {
    if (known.length === 0) {
      return [];
    }
    const ids = known.map(({ id }) => id);
    const rows = await this.sql
      .selectFrom('contexts')
      .select(['id', 'epoch'])
      .where('id', 'in', ids)
      .where('suspended_at', 'is', null)
      .execute();
    // New keys raise the epoch too.
    const epochs = new Map(rows.map(({ id, epoch }) => [id, epoch]));
    return known.filter(({ id, epoch }) => epochs.get(id) !== epoch);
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
