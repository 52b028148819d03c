import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type BetterSqlite from 'better-sqlite3';
import type { QueryResult } from 'kysely';
import { PcpError, SetupError } from '../../pcp/errors.ts';
import { SECOND } from '../../pcp/time.ts';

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
export class SqliteConnection {
  readonly #handle: BetterSqlite.Database;
  readonly #statements = new Map<string, BetterSqlite.Statement>();

  constructor(file: string) {
    const Sqlite = loadSqlite();
    this.#handle = new Sqlite(file, { timeout: 0 });
    // In KiB. The system caches the file as well, and shares its cache between processes.
    this.set('cache_size = -4096');
  }

  get inTransaction(): boolean {
    return this.#handle.inTransaction;
  }

  /** For a pragma that acts when it is prepared, which a kept statement would do only once. */
  set(pragma: string): void {
    this.#handle.exec(`PRAGMA ${pragma}`);
  }

  run<R>(text: string, parameters: readonly unknown[] = []): Promise<QueryResult<R>> {
    return whenFree(() => this.runNow(text, parameters));
  }

  /** Each row's values, one row at a time. Nothing else can run here until the last has been read. */
  each(text: string): Iterable<unknown[]> {
    return this.#handle.prepare<[], unknown[]>(text).raw().iterate();
  }

  close(): void {
    this.#handle.close();
  }

  runNow<R>(text: string, parameters: readonly unknown[]): QueryResult<R> {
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

/** Waits for a busy database on a timer: `busy_timeout` would freeze every other request. */
export async function whenFree<T>(action: () => T): Promise<T> {
  const started = performance.now();
  for (let attempt = 0; ; attempt++) {
    try {
      return action();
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

function isBusy(error: unknown): boolean {
  return error instanceof Error && 'code' in error && String(error.code).startsWith('SQLITE_BUSY');
}
