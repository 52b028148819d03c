import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type BetterSqlite from 'better-sqlite3';
import {
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  Kysely,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import { PcpError, SetupError } from '../../pcp/errors.ts';
import { SECOND } from '../../pcp/time.ts';
import type { Sql } from './database.ts';

const BUSY_LIMIT = 60 * SECOND;
const MAX_CACHED_STATEMENTS = 500;

/** Version 13 is prebuilt but crashes Node 20; version 12 compiles, but not for every newer Node. */
function loadSqlite(): typeof BetterSqlite {
  const name = Number.parseInt(process.versions.node, 10) >= 22 ? '' : '-12';
  try {
    return createRequire(import.meta.url)(`better-sqlite3${name}`);
  } catch (cause) {
    throw new SetupError(
      'SQLite did not install. Use Node 22 or later, where it needs no compiler, and install again.',
      { cause },
    );
  }
}

/** One SQLite connection that keeps its prepared statements and never blocks on a lock. */
export class SqliteConnection implements DatabaseConnection {
  readonly sql: Sql;
  readonly #handle: BetterSqlite.Database;
  readonly #statements = new Map<string, BetterSqlite.Statement>();

  constructor(file: string) {
    const Sqlite = loadSqlite();
    this.#handle = new Sqlite(file, { timeout: 0 });
    this.sql = new Kysely({
      dialect: {
        createDriver: () => driverFor(this),
        createAdapter: () => new SqliteAdapter(),
        createIntrospector: (db) => new SqliteIntrospector(db),
        createQueryCompiler: () => new SqliteQueryCompiler(),
      },
    });
  }

  get inTransaction(): boolean {
    return this.#handle.inTransaction;
  }

  executeQuery<R>(query: CompiledQuery): Promise<QueryResult<R>> {
    return this.run<R>(query.sql, query.parameters);
  }

  /** Waits for a busy database on a timer: `busy_timeout` would freeze every other request. */
  async run<R>(text: string, parameters: readonly unknown[] = []): Promise<QueryResult<R>> {
    const started = performance.now();
    for (let attempt = 0; ; attempt++) {
      try {
        return this.#runNow(text, parameters);
      } catch (error) {
        if (!isBusy(error)) {
          throw error;
        }
        if (performance.now() - started > BUSY_LIMIT) {
          throw new PcpError('internal', 'another process keeps the database locked; try again');
        }
        await sleep(1 + Math.random() * Math.min(attempt, 10));
      }
    }
  }

  streamQuery(): never {
    throw new Error('Read in batches: an open cursor would hold the connection');
  }

  close(): void {
    this.#handle.close();
  }

  #runNow<R>(text: string, parameters: readonly unknown[]): QueryResult<R> {
    const statement = this.#prepare(text);
    if (statement.reader) {
      return { rows: statement.all(parameters) as R[] };
    }
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  }

  #prepare(text: string): BetterSqlite.Statement {
    let statement = this.#statements.get(text);
    if (!statement) {
      if (this.#statements.size >= MAX_CACHED_STATEMENTS) {
        this.#statements.clear();
      }
      statement = this.#handle.prepare(text);
      this.#statements.set(text, statement);
    }
    return statement;
  }
}

function isBusy(error: unknown): boolean {
  return error instanceof Error && 'code' in error && String(error.code).startsWith('SQLITE_BUSY');
}

function driverFor(connection: DatabaseConnection): Driver {
  const nothing = async (): Promise<void> => {};
  const refuse = (): never => {
    throw new Error('Transactions begin in Database.write');
  };
  return {
    init: nothing,
    destroy: nothing,
    acquireConnection: async () => connection,
    releaseConnection: nothing,
    beginTransaction: refuse,
    commitTransaction: refuse,
    rollbackTransaction: refuse,
  };
}
