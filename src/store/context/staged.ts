import { type Expression, sql as raw, type SqlBool } from 'kysely';
import type { Sql } from '../database/database.ts';

/**
 * A restore stores its pages beyond the end of the change log, and publishes them all by moving
 * that end. The `+ 0` keeps a planner from preferring the index on `key` for this.
 */
export function isPublished(contextId: string): Expression<SqlBool> {
  return raw`pages.key + 0 <= (SELECT last_change FROM contexts WHERE id = ${contextId})`;
}

export function isPublishedEntry(contextId: string): Expression<SqlBool> {
  const underWay = raw`(SELECT coalesce(staging, '') FROM contexts WHERE id = ${contextId})`;
  return raw`(staging IS NULL OR staging != ${underWay})`;
}

/** Removes the pages whose key is above `after`, with all that belongs to them. */
export async function dropPagesAfter(sql: Sql, contextId: string, after: number): Promise<void> {
  await sql
    .deleteFrom('pages')
    .where('context_id', '=', contextId)
    .where('key', '>', after)
    .execute();
  for (const table of ['page_versions', 'proposals', 'files'] as const) {
    await sql
      .deleteFrom(table)
      .where('context_id', '=', contextId)
      .where('page_key', '>', after)
      .execute();
  }
}

/** Ends a restore that has not been published. If it is still running, its next step fails. */
export async function dropStaged(
  sql: Sql,
  contextId: string,
  staging: string,
  lastChange: number,
): Promise<void> {
  await dropPagesAfter(sql, contextId, lastChange);
  await sql
    .deleteFrom('files')
    .where((eb) => eb.and({ context_id: contextId, kind: 'kept' }))
    .where('sealed', 'is', null)
    .execute();
  await sql
    .deleteFrom('audit_entries')
    .where((eb) => eb.and({ context_id: contextId, staging }))
    .execute();
  await sql.updateTable('contexts').set({ staging: null }).where('id', '=', contextId).execute();
}
