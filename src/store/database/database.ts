import type { Kysely } from 'kysely';
import type { Propagation } from '../../pcp/erasure-receipt.ts';
import type { Tables } from '../tables.ts';

export type Sql = Kysely<Tables>;
export type Work<T> = (sql: Sql) => Promise<T>;

/** `lost` says when the lease has ended before the work. */
export type LeasedWork<T> = (lost: AbortSignal) => Promise<T>;

export interface WriteOptions {
  /** Resolve once the commit would survive this process's death, though not yet a power cut. */
  syncLater?: boolean;
}

export interface Snapshot {
  readonly sql: Sql;
  close(): Promise<void>;
}

/** What differs between SQLite and PostgreSQL. Every query above this is the same on both. */
export interface Database {
  readonly dialect: 'sqlite' | 'postgres';

  /** For reads outside a transaction. Each statement sees the latest committed state. */
  readonly sql: Sql;

  /**
   * Runs `work` all or nothing, and resolves once it is durable. Other writers wait meanwhile, so
   * `work` must await nothing but its own `sql`. Refuses when the stored format is not `format`.
   */
  write<T>(format: number, work: Work<T>, options?: WriteOptions): Promise<T>;

  /** Like `write`, but excludes every other writer on any machine and checks no format. */
  exclusively<T>(work: Work<T>): Promise<T>;

  /**
   * Runs `work` unless another machine holds the lease of that name, and then gives undefined.
   * A lease only spares double work, so `work` must be safe without it. SQLite needs none.
   */
  underLease?<T>(name: string, work: LeasedWork<T>): Promise<T | undefined>;

  /** For a long read of one state, on a connection of its own. It holds up no writer. */
  snapshot(): Promise<Snapshot>;

  /** Writes one state of all stored data into an existing folder, while others go on writing. */
  copyInto(folder: string): Promise<void>;

  /** Copies all stored data aside. Call it inside `exclusively`, before changing anything. */
  backUp(sql: Sql, label: string): Promise<string>;

  emptyLog(): Promise<void>;

  /** Clears what deleted rows leave behind, our own backups included, and says what it could not. */
  scrub(): Promise<Propagation[]>;

  close(): Promise<void>;
}
