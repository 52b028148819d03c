import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { Unavailable } from '../../pcp/errors.ts';
import { SECOND } from '../../pcp/time.ts';
import type { Sql } from './database.ts';
import { QueryWatch } from './postgres-watch.ts';

/** Connection failures, a server that is full, stopping or starting, and one that became a standby. */
const OUTAGE_STATES = /^(08...|53300|57P0.|25P03|25006)$/;

export function poolFor(url: string, max = 10): pg.Pool {
  // Our 64-bit values are times and counters, all far below 2^53.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);

  const pool = new pg.Pool({
    connectionString: url,
    types,
    max,
    connectionTimeoutMillis: patienceOf(url),
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
  });
  // A lost connection fails its own query and is replaced. Unheard, the event would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return pool;
}

/** PostgreSQL's URLs have a parameter for this, which the driver does not act on. */
function patienceOf(url: string): number {
  const [, seconds = 10] = /[?&]connect_timeout=([1-9]\d{0,3})(?:&|$)/.exec(url) ?? [];
  return Number(seconds) * SECOND;
}

/** A query that fails for want of a connection fails with `Unavailable`. */
export function queriesOn(pool: pg.Pool): Sql {
  const { connectionString: url = '' } = pool.options;
  const watch = new QueryWatch(url, patienceOf(url));
  const watched = { connect: () => borrow(pool, watch), end: () => pool.end() };
  return new Kysely({ dialect: new PostgresDialect({ pool: watched }) });
}

async function borrow(pool: pg.Pool, watch: QueryWatch): Promise<PostgresPoolClient> {
  const client = await pool.connect().catch((cause: unknown) => {
    throw new Unavailable(cause);
  });
  let isLost = false;

  async function query(text: string, values: unknown[]) {
    try {
      return await watch.over(client, client.query(text, values));
    } catch (cause) {
      // After a failed rollback, its next borrower would find itself in this transaction.
      isLost ||= isOutage(cause) || /^rollback$/i.test(text);
      throw isOutage(cause) ? new Unavailable(cause) : cause;
    }
  }

  // Kysely's type also takes cursors, which nothing here uses.
  return { query, release: () => client.release(isLost) } as unknown as PostgresPoolClient;
}

/** The driver reports a lost socket as a plain `Error`, and our own mistakes as subclasses. */
function isOutage(error: unknown): boolean {
  return error instanceof pg.DatabaseError
    ? OUTAGE_STATES.test(error.code ?? '')
    : error instanceof Error && error.name === 'Error';
}
