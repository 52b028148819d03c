import { sql as raw } from 'kysely';
import type { LeasedWork, Sql } from './database.ts';
import { endIfSilent, startHeartbeat } from './postgres-heartbeat.ts';

/**
 * The lease is an advisory lock, in a transaction that stays open and writes nothing. So it needs
 * no clock, and is free as soon as its holder's connection is gone.
 */
export function underLease<T>(sql: Sql, name: string, work: LeasedWork<T>): Promise<T | undefined> {
  // Other Holdalls may share the database.
  const key = raw`hashtextextended(current_schema() || ' ' || ${name}, 0)`;

  return sql.connection().execute(async (own) => {
    try {
      await raw`BEGIN`.execute(own);
      const { rows } = await raw<{ taken: boolean }>`
        SELECT pg_try_advisory_xact_lock(${key}) AS taken, ${endIfSilent}
      `.execute(own);
      return rows[0]?.taken ? await withHeartbeat(own, work) : undefined;
    } finally {
      // A failure here ends the connection, which frees the lock and undoes none of the work.
      await raw`ROLLBACK`.execute(own).catch(() => {});
    }
  });
}

async function withHeartbeat<T>(own: Sql, work: LeasedWork<T>): Promise<T> {
  const heartbeat = startHeartbeat(own);
  try {
    return await work(heartbeat.ended);
  } finally {
    await heartbeat.stop();
  }
}
