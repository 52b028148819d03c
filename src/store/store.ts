import { keysChanged } from '../keys/keyring.ts';
import type { Propagation } from '../pcp/erasure-receipt.ts';
import type { ContextBinding } from './context/binding.ts';
import { ContextRecords } from './context/context-records.ts';
import type { Database, LeasedWork, Sql, WriteOptions } from './database/database.ts';
import { checkFormat } from './database/format.ts';
import { migrate } from './database/migrate.ts';
import { precompiled } from './database/precompiled.ts';
import { openSqlite } from './database/sqlite.ts';
import { HostRecords } from './host/host-records.ts';
import { DatabaseCheck } from './integrity/database-check.ts';
import { MIGRATIONS } from './migrations/index.ts';

export type StoreLocation = { sqliteFile: string } | { postgresUrl: string };

/** One state of a context, which later writes do not change. It must be closed. */
export interface ContextSnapshot {
  records: ContextRecords;
  close(): Promise<void>;
}

const enterContext = precompiled((sql, { id, needsLock }: { id: string; needsLock: boolean }) => {
  const query = sql.selectFrom('contexts').select('key_generation').where('id', '=', id);
  return needsLock ? query.forNoKeyUpdate() : query;
});

/**
 * The way to all stored data. `host` reaches what belongs to no context, and holds no content.
 * Content is reached only through a handle that is bound to one context and one caller's view.
 */
export class Store {
  readonly host: HostRecords;
  readonly check: DatabaseCheck;
  readonly #leases = new Set<string>();

  private constructor(private readonly database: Database) {
    this.host = new HostRecords(database.sql);
    this.check = new DatabaseCheck(database);
  }

  static async open(
    location: StoreLocation,
    now: number,
    onBackup: (place: string) => void,
  ): Promise<Store> {
    const database = await openDatabase(location);
    try {
      const backup = await migrate(database, MIGRATIONS, now);
      if (backup) {
        onBackup(backup);
      }
      return new Store(database);
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  /** Whether other machines may be using it too. */
  get isShared(): boolean {
    return this.database.dialect === 'postgres';
  }

  /** All or nothing, and durable once it resolves. `work` must await nothing but `host`. */
  writeHost<T>(work: (host: HostRecords) => Promise<T>): Promise<T> {
    return this.database.write(MIGRATIONS.length, (sql) => work(new HostRecords(sql)));
  }

  /** As `writeHost`, with every other writer shut out. */
  writeHostAlone<T>(work: (host: HostRecords) => Promise<T>): Promise<T> {
    return this.database.exclusively(async (sql) => {
      await checkFormat(sql, MIGRATIONS.length);
      return work(new HostRecords(sql));
    });
  }

  /** Undefined, with nothing run, while this process or another machine has that job's lease. */
  async underLease<T>(job: string, work: LeasedWork<T>): Promise<T | undefined> {
    if (this.#leases.has(job)) {
      return undefined;
    }
    this.#leases.add(job);
    try {
      return await (this.database.underLease?.(job, work) ?? work(new AbortController().signal));
    } finally {
      this.#leases.delete(job);
    }
  }

  /** Throws unless the database answers, and has the format that this process writes. */
  checkUsable(): Promise<void> {
    return checkFormat(this.database.sql, MIGRATIONS.length);
  }

  /** Drops the earlier states of rows from the database's log, where it can. Cheaper than `scrub`. */
  emptyLog(): Promise<void> {
    return this.database.emptyLog();
  }

  /** For reading. To change anything, use `writeContext`. */
  context(binding: ContextBinding): ContextRecords {
    return new ContextRecords(this.database.sql, binding);
  }

  async snapshot(binding: ContextBinding): Promise<ContextSnapshot> {
    const { sql, close } = await this.database.snapshot();
    return { records: new ContextRecords(sql, binding), close };
  }

  /** A consistent copy of the whole database, sealed as it is. */
  copyInto(folder: string): Promise<void> {
    return this.database.copyInto(folder);
  }

  /** As `writeHost`, under the context's lock: what `work` reads stays true until it commits. */
  writeContext<T>(
    binding: ContextBinding,
    work: (records: ContextRecords) => Promise<T>,
    options?: WriteOptions,
  ): Promise<T> {
    const underLock = async (sql: Sql) => {
      // SQLite has one writer at a time anyway.
      const needsLock = this.database.dialect === 'postgres';
      const [context] = await enterContext(sql, { id: binding.contextId, needsLock });
      if (context?.key_generation !== binding.keyGeneration) {
        throw keysChanged();
      }
      return work(new ContextRecords(sql, binding));
    };
    return this.database.write(MIGRATIONS.length, underLock, options);
  }

  /** For the audit entry of a call that changed nothing. It waits for no lock and no disk. */
  appendToContext(
    binding: ContextBinding,
    work: (records: ContextRecords) => Promise<void>,
  ): Promise<void> {
    return this.database.write(MIGRATIONS.length, (sql) => work(new ContextRecords(sql, binding)), {
      syncLater: true,
    });
  }

  scrub(): Promise<Propagation[]> {
    return this.database.scrub();
  }

  close(): Promise<void> {
    return this.database.close();
  }
}

async function openDatabase(location: StoreLocation): Promise<Database> {
  if ('sqliteFile' in location) {
    return openSqlite(location.sqliteFile);
  }
  const { openPostgres } = await import('./database/postgres.ts');
  return openPostgres(location.postgresUrl);
}
