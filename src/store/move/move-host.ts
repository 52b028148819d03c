import { sql as raw } from 'kysely';
import pg from 'pg';
import { SetupError } from '../../pcp/errors.ts';
import { foreignKeysOf, tablesOf } from '../database/catalog.ts';
import type { Sql } from '../database/database.ts';
import { checkFormat, markMoved, unmarkMoved } from '../database/format.ts';
import { createHostValues } from '../database/migrate.ts';
import { openPostgres } from '../database/postgres.ts';
import { openSqlite } from '../database/sqlite.ts';
import { SqliteConnection } from '../database/sqlite-connection.ts';
import { HostValues } from '../host/host-values.ts';
import { MIGRATIONS } from '../migrations/index.ts';
import { copyTable } from './copy-table.ts';

export interface Move {
  sqliteFile: string;
  postgresUrl: string;
  /** The URL without its secrets, which the old database keeps to say where the host went. */
  destination: string;
  progress(message: string): void;
}

export interface Moved {
  tables: number;
  rows: number;
}

/**
 * Copies a host in one transaction on each side, with every other writer shut out. The old database
 * is closed before the new one opens, so a crash can leave the host in neither, but never in both.
 */
export async function moveHost(move: Move): Promise<Moved> {
  const target = await openPostgres(move.postgresUrl, 'the URL');
  const source = await openSqlite(move.sqliteFile);
  let isClosed = false;
  try {
    return await target.exclusively(async (to) => {
      // The wait for SQLite's lock can outlast the usual limit, and no writer waits here yet.
      await raw`SET LOCAL idle_in_transaction_session_timeout = '5min'`.execute(to);
      await createTables(to);
      const moved = await source.exclusively(async (from) => {
        await checkFormat(from, MIGRATIONS.length);
        const copied = await copyTables(move, await parentsFirst(from), to);
        await markMoved(from, move.destination);
        return copied;
      });
      isClosed = true;
      return moved;
    });
  } catch (cause) {
    if (isClosed) {
      throw new SetupError(
        'PostgreSQL did not confirm the copy. If it has no tables, go back with ' +
          '"holdall migrate-to --undo" and try again. If it has, the move is complete.',
        { cause },
      );
    }
    throw cause instanceof pg.DatabaseError ? refusalOf(cause) : cause;
  } finally {
    await source.close();
    await target.close();
  }
}

/** Opens the old database again as it was. Gives where it had moved to, if it had. */
export async function undoMove(
  sqliteFile: string,
  check?: (values: HostValues) => Promise<void>,
): Promise<string | undefined> {
  const database = await openSqlite(sqliteFile);
  async function undo(sql: Sql): Promise<string | undefined> {
    await check?.(new HostValues(sql));
    return unmarkMoved(sql);
  }
  return database.exclusively(undo).finally(() => database.close());
}

async function createTables(sql: Sql): Promise<void> {
  if ((await tablesOf(sql, 'postgres')).length > 0) {
    throw new SetupError(
      'That database has tables already, so nothing was moved. Give an empty one, on which no ' +
        'Holdall has been started.',
    );
  }
  await createHostValues(sql);
  for (const migration of MIGRATIONS) {
    await migration(sql, 'postgres');
  }
}

async function parentsFirst(sql: Sql): Promise<string[]> {
  const references = await foreignKeysOf(sql, 'sqlite');
  const seen = new Set<string>();
  function withParents(table: string): string[] {
    if (seen.has(table)) {
      return [];
    }
    seen.add(table);
    const own = references.filter((reference) => reference.table === table);
    return [...own.flatMap(({ parent }) => withParents(parent)), table];
  }
  return (await tablesOf(sql, 'sqlite')).flatMap(withParents);
}

async function copyTables(move: Move, tables: string[], to: Sql): Promise<Moved> {
  const known = await tablesOf(to, 'postgres');
  const foreign = tables.filter((table) => !known.includes(table));
  if (foreign.length > 0) {
    throw new SetupError(
      `Nothing was moved, as Holdall did not make these tables: ${foreign.join(', ')}. Drop them first.`,
    );
  }
  // A migration may have put rows in, which the old database has too.
  await raw`TRUNCATE ${raw.join(tables.map((table) => raw.id(table)))}`.execute(to);
  const from = new SqliteConnection(move.sqliteFile);
  try {
    let rows = 0;
    for (const table of tables) {
      rows += await copyTable(from, to, table, (done) =>
        move.progress(`Copying ${table}: ${done} rows`),
      );
    }
    return { tables: tables.length, rows };
  } finally {
    from.close();
  }
}

/** Classes 22 and 23 are about a row, which their messages may quote. The others are about the server. */
function refusalOf({ code = '', table = 'a table', message }: pg.DatabaseError): SetupError {
  return new SetupError(
    /^2[23]/.test(code)
      ? `PostgreSQL refused a row of ${table} (${code}), so nothing was moved. Run: holdall doctor`
      : `PostgreSQL refused (${message}), so nothing was moved.`,
  );
}
