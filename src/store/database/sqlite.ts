import { closeSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Propagation } from '../../pcp/erasure-receipt.ts';
import type { Database, Snapshot, Sql, Work, WriteOptions } from './database.ts';
import { checkFormat } from './format.ts';
import { SqliteConnection } from './sqlite-connection.ts';
import { queriesOn } from './sqlite-dialect.ts';

const MAX_GROUP = 64;
const CHECKPOINT_ATTEMPTS = 250;
const BACKUPS = 'backups';

/** FULL syncs the log at the commit. NORMAL leaves that to the next one, or to the system. */
type Sync = 'FULL' | 'NORMAL';

interface QueuedWrite {
  format: number;
  syncLater: boolean;
  work: Work<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export async function openSqlite(file: string): Promise<Database> {
  createPrivately(file);
  const writer = new SqliteConnection(file);
  await writer.run('PRAGMA journal_mode = WAL');
  await writer.run('PRAGMA foreign_keys = ON');
  await writer.run('PRAGMA secure_delete = ON');
  return new SqliteDatabase(file, new SqliteConnection(file), writer);
}

/** SQLite gives its log files the mode of the database file. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') {
      throw error;
    }
  }
}

class SqliteDatabase implements Database {
  readonly dialect = 'sqlite';
  readonly sql: Sql;
  readonly #transactionSql: Sql;
  readonly #queue: QueuedWrite[] = [];
  #sync: Sync | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly file: string,
    private readonly reader: SqliteConnection,
    private readonly writer: SqliteConnection,
  ) {
    // A read must not see a transaction that may yet roll back. Between transactions the writer
    // is the quicker reader, since a commit empties the page cache of every other connection.
    this.sql = queriesOn(() => (writer.inTransaction ? reader : writer));
    this.#transactionSql = queriesOn(() => {
      // A fault can end the transaction, and a statement that came after it would commit alone.
      if (!writer.inTransaction) {
        throw new Error('The transaction has ended');
      }
      return writer;
    });
  }

  write<T>(format: number, work: Work<T>, { syncLater = false }: WriteOptions = {}): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.#queue.push({ format, syncLater, work, resolve, reject });
      void this.#takeTurn(() => this.#commitGroup());
    });
  }

  exclusively<T>(work: Work<T>): Promise<T> {
    return this.#takeTurn(() => this.#transact('FULL', work));
  }

  async snapshot(): Promise<Snapshot> {
    const connection = new SqliteConnection(this.file);
    await connection.run('BEGIN');
    return { sql: queriesOn(() => connection), close: async () => connection.close() };
  }

  /** Unlike SQLite's backup interface, this does not start over when another process writes. */
  async copyInto(folder: string): Promise<void> {
    const target = join(folder, basename(this.file));
    createPrivately(target);
    await this.reader.run('VACUUM INTO ?', [target]);
  }

  async backUp(_sql: Sql, label: string): Promise<string> {
    const target = join(dirname(this.file), BACKUPS, `${label}.db`);
    const draft = `${target}.partial`;
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    rmSync(draft, { force: true });
    createPrivately(draft);
    await this.reader.run('VACUUM INTO ?', [draft]);
    renameSync(draft, target);
    return target;
  }

  /** `secure_delete` zeroes what is deleted, but not the copies that moving a row has left. */
  scrub(): Promise<Propagation[]> {
    return this.#takeTurn(async () => {
      rmSync(join(dirname(this.file), BACKUPS), { recursive: true, force: true });
      await this.writer.run('VACUUM');
      const detail = 'A long read holds the old log. Erase again once it has ended.';
      return [
        (await this.#emptyLog())
          ? { store: 'database', status: 'ok', method: 'deleted' }
          : { store: 'database_log', status: 'pending', detail },
      ];
    });
  }

  async emptyLog(): Promise<void> {
    await this.#takeTurn(() => this.#emptyLog());
  }

  async #emptyLog(): Promise<boolean> {
    for (let attempt = 0; attempt < CHECKPOINT_ATTEMPTS; attempt++) {
      const { rows } = await this.writer.run<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)');
      if (rows[0]?.busy === 0) {
        return true;
      }
      await sleep(20);
    }
    return false;
  }

  close(): Promise<void> {
    return this.#takeTurn(async () => {
      this.reader.close();
      this.writer.close();
    });
  }

  #takeTurn<T>(action: () => Promise<T>): Promise<T> {
    // The last turn may have failed to roll back. If that fails again, so will `action`.
    const turn = this.#lastTurn.then(() => this.#rollBack()).then(action, action);
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  /** Writes that arrive together share one commit, and so one sync. Each can still fail alone. */
  async #commitGroup(): Promise<void> {
    if (this.#queue.length === 0) {
      return;
    }
    await nextTurn();
    const group = this.#queue.splice(0, MAX_GROUP);
    const answers: (() => void)[] = [];
    try {
      await this.#transact(
        group.every((write) => write.syncLater) ? 'NORMAL' : 'FULL',
        async (sql) => {
          for (const format of new Set(group.map((write) => write.format))) {
            await checkFormat(sql, format);
          }
          for (const write of group) {
            answers.push(await this.#attempt(write));
          }
        },
      );
    } catch (error) {
      for (const write of group) {
        write.reject(error);
      }
      return;
    }
    for (const answer of answers) {
      answer();
    }
  }

  async #attempt(write: QueuedWrite): Promise<() => void> {
    await this.writer.run('SAVEPOINT attempt');
    try {
      const value = await write.work(this.#transactionSql);
      await this.writer.run('RELEASE attempt');
      return () => write.resolve(value);
    } catch (error) {
      // Some faults, such as a full disk, end the whole transaction.
      if (!this.writer.inTransaction) {
        throw error;
      }
      await this.writer.run('ROLLBACK TO attempt');
      await this.writer.run('RELEASE attempt');
      return () => write.reject(error);
    }
  }

  /** IMMEDIATE takes the lock first: a read that later turns into a write could not wait for it. */
  async #transact<T>(sync: Sync, work: Work<T>): Promise<T> {
    if (sync !== this.#sync) {
      this.writer.set(`synchronous = ${sync}`);
      this.#sync = sync;
    }
    await this.writer.run('BEGIN IMMEDIATE');
    try {
      const value = await work(this.#transactionSql);
      await this.writer.run('COMMIT');
      return value;
    } finally {
      await this.#rollBack();
    }
  }

  async #rollBack(): Promise<void> {
    if (this.writer.inTransaction) {
      await this.writer.run('ROLLBACK');
    }
  }
}
