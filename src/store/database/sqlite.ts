import { closeSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database, Sql, Work } from './database.ts';
import { checkFormat } from './format.ts';
import { SqliteConnection } from './sqlite-connection.ts';

const MAX_GROUP = 64;

interface QueuedWrite {
  format: number;
  work: Work<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export async function openSqlite(file: string): Promise<Database> {
  createPrivately(file);
  const writer = new SqliteConnection(file);
  await writer.run('PRAGMA journal_mode = WAL');
  // FULL syncs the log at every commit, so an acknowledged write survives a power cut too.
  await writer.run('PRAGMA synchronous = FULL');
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

/** Reads have their own connection, so they never see a transaction that may yet roll back. */
class SqliteDatabase implements Database {
  readonly dialect = 'sqlite';
  readonly #queue: QueuedWrite[] = [];
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly file: string,
    private readonly reader: SqliteConnection,
    private readonly writer: SqliteConnection,
  ) {}

  get sql(): Sql {
    return this.reader.sql;
  }

  write<T>(format: number, work: Work<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.#queue.push({ format, work, resolve, reject });
      void this.#takeTurn(() => this.#commitGroup());
    });
  }

  exclusively<T>(work: Work<T>): Promise<T> {
    return this.#takeTurn(() => this.#transact(work));
  }

  async backUp(_sql: Sql, label: string): Promise<string> {
    const target = join(dirname(this.file), 'backups', `${label}.db`);
    const draft = `${target}.partial`;
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    rmSync(draft, { force: true });
    createPrivately(draft);
    await this.reader.run('VACUUM INTO ?', [draft]);
    renameSync(draft, target);
    return target;
  }

  close(): Promise<void> {
    return this.#takeTurn(async () => {
      this.reader.close();
      this.writer.close();
    });
  }

  #takeTurn<T>(action: () => Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(action);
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
      await this.#transact(async (sql) => {
        for (const format of new Set(group.map((write) => write.format))) {
          await checkFormat(sql, format);
        }
        for (const write of group) {
          answers.push(await this.#attempt(write));
        }
      });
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
      const value = await write.work(this.writer.sql);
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
  async #transact<T>(work: Work<T>): Promise<T> {
    await this.writer.run('BEGIN IMMEDIATE');
    try {
      const value = await work(this.writer.sql);
      await this.writer.run('COMMIT');
      return value;
    } finally {
      if (this.writer.inTransaction) {
        await this.writer.run('ROLLBACK');
      }
    }
  }
}
