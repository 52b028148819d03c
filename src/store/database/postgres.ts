import { sql as raw } from 'kysely';
import type { Propagation } from '../../pcp/erasure-receipt.ts';
import { PcpError, SetupError } from '../../pcp/errors.ts';
import type { Database, LeasedWork, Snapshot, Sql, Work } from './database.ts';
import { checkFormat } from './format.ts';
import { dumpPostgres } from './postgres-dump.ts';
import { endIfSilent, startHeartbeat } from './postgres-heartbeat.ts';
import { underLease } from './postgres-lease.ts';
import { poolFor, queriesOn } from './postgres-pool.ts';

/** Writers share this advisory lock and a migration takes it alone. It spells "Hold". */
const FORMAT_LOCK = 0x486f6c64;
const MAX_LEASES = 20;

export async function openPostgres(
  url: string,
  setting = 'HOLDALL_DATABASE_URL',
): Promise<Database> {
  const pool = poolFor(url);
  try {
    await pool.query('SELECT 1');
  } catch (cause) {
    await pool.end();
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new SetupError(`Cannot reach PostgreSQL (${message || code}). Check ${setting}.`);
  }
  return new PostgresDatabase(queriesOn(pool), url);
}

class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  /** Each lease keeps a connection, which must not be one that requests need. */
  readonly #leases: Sql;
  #leasesHeld = 0;

  constructor(
    readonly sql: Sql,
    private readonly url: string,
  ) {
    this.#leases = queriesOn(poolFor(url, MAX_LEASES));
  }

  write<T>(format: number, work: Work<T>): Promise<T> {
    return this.sql.transaction().execute(async (sql) => {
      await raw`SELECT pg_advisory_xact_lock_shared(${FORMAT_LOCK}), ${endIfSilent}`.execute(sql);
      await checkFormat(sql, format);
      return work(sql);
    });
  }

  exclusively<T>(work: Work<T>): Promise<T> {
    return this.sql.transaction().execute(async (sql) => {
      await raw`SELECT pg_advisory_xact_lock(${FORMAT_LOCK}), ${endIfSilent}`.execute(sql);
      return work(sql);
    });
  }

  async underLease<T>(name: string, work: LeasedWork<T>): Promise<T | undefined> {
    // A wait for the pool would end as if the database were out of reach.
    if (this.#leasesHeld >= MAX_LEASES) {
      const advice = 'try again in a minute';
      throw new PcpError('rate_limited', `this server runs ${MAX_LEASES} jobs already; ${advice}`);
    }
    this.#leasesHeld++;
    try {
      return await underLease(this.#leases, name, work);
    } finally {
      this.#leasesHeld--;
    }
  }

  /** Outside the pool, which long reads could otherwise use up. */
  async snapshot(): Promise<Snapshot> {
    const own = queriesOn(poolFor(this.url));
    const sql = await own
      .startTransaction()
      .setIsolationLevel('repeatable read')
      .setAccessMode('read only')
      .execute();
    const heartbeat = startHeartbeat(sql);
    async function close(): Promise<void> {
      await heartbeat.stop();
      // It has written nothing, so a connection that is lost by now is no failure.
      await sql
        .rollback()
        .execute()
        .catch(() => {});
      await own.destroy();
    }

    // Its locks would hold up a migration, and every writer behind that.
    await raw`SELECT ${endIfSilent}`.execute(sql).catch(async (error: unknown) => {
      await close();
      throw error;
    });
    return { sql, close };
  }

  async copyInto(folder: string): Promise<void> {
    const { rows } = await raw<{ name: string }>`SELECT current_schema() AS name`.execute(this.sql);
    await dumpPostgres(this.url, rows[0]?.name ?? 'public', folder);
  }

  /** Copies the tables into a schema of their own, which needs no pg_dump on this machine. */
  async backUp(sql: Sql, label: string): Promise<string> {
    const schema = (await backupPrefix(sql)) + label.replaceAll('-', '_');
    const { rows } = await raw<{ name: string }>`
      SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema() ORDER BY name
    `.execute(sql);
    await sql.schema.createSchema(schema).execute();
    for (const { name } of rows) {
      await raw`CREATE TABLE ${raw.id(schema, name)} AS TABLE ${raw.id(name)}`.execute(sql);
    }
    return `the schema ${schema}`;
  }

  /** PostgreSQL recycles its log in its own time. */
  async emptyLog(): Promise<void> {}

  async scrub(): Promise<Propagation[]> {
    const { rows } = await raw<{ name: string }>`
      SELECT nspname AS name FROM pg_namespace
      WHERE starts_with(nspname, ${`${await backupPrefix(this.sql)}format_`})
    `.execute(this.sql);
    for (const { name } of rows) {
      await this.sql.schema.dropSchema(name).cascade().execute();
    }
    // These are small enough to rewrite, which drops their dead copies of keys and credentials.
    await raw`
      VACUUM (FULL, SKIP_LOCKED) context_keys, key_slots, connections, connection_credentials
    `.execute(this.sql);
    const detail =
      'PostgreSQL keeps deleted rows, sealed, until it has vacuumed them and recycled its log.';
    return [{ store: 'database', status: 'pending', detail }];
  }

  async close(): Promise<void> {
    await Promise.all([this.sql.destroy(), this.#leases.destroy()]);
  }
}

/** Named for our own schema, since other Holdalls may share the database. */
async function backupPrefix(sql: Sql): Promise<string> {
  const { rows } = await raw<{ name: string }>`SELECT current_schema() AS name`.execute(sql);
  return `${rows[0]?.name}_`;
}
