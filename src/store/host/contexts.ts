import type { Selectable } from 'kysely';
import type { WrappedKey } from '../../keys/master-key.ts';
import {
  type ContextKind,
  DEFAULT_PARTITION,
  type Feature,
  splitFeatures,
} from '../../pcp/names.ts';
import { HEALTH_NAMESPACE } from '../../pcp/scopes.ts';
import type { Sql } from '../database/database.ts';
import type { Tables } from '../tables.ts';

/** A context as it stood when it was read, which is once per request. */
export interface Context {
  id: string;
  handle: string;
  kind: ContextKind;
  controller: string;
  custody: 'host';
  features: readonly Feature[];
  /** The position of the change log. A cache that has reached it is up to date. */
  lastChange: number;
  /** Raised when data is destroyed or replaced. A cache from another epoch must be dropped. */
  epoch: number;
}

export type NewContext = Omit<Context, 'features' | 'lastChange' | 'epoch'>;

export function toContext(row: Omit<Selectable<Tables['contexts']>, 'created_at'>): Context {
  const { id, handle, kind, controller, custody, epoch } = row;
  const features = splitFeatures(row.features);
  return { id, handle, kind, controller, custody, features, epoch, lastChange: row.last_change };
}

export class ContextDirectory {
  constructor(private readonly sql: Sql) {}

  byId(id: string): Promise<Context | undefined> {
    return this.#find('id', id);
  }

  async byHandle(handle: string): Promise<Context | undefined> {
    return /^[a-z0-9-]+$/.test(handle) ? this.#find('handle', handle) : undefined;
  }

  async all(): Promise<Context[]> {
    const rows = await this.sql.selectFrom('contexts').selectAll().orderBy('created_at').execute();
    return rows.map(toContext);
  }

  async create(context: NewContext, hostKeys: readonly WrappedKey[], now: number): Promise<void> {
    const context_id = context.id;
    await this.sql
      .insertInto('contexts')
      .values({ ...context, features: '', last_change: 0, epoch: 0, created_at: now })
      .execute();
    await this.sql
      .insertInto('principals')
      .values({ context_id, id: context.controller, status: 'active', is_admin: 0 })
      .execute();
    await this.sql
      .insertInto('partitions')
      .values({ context_id, name: DEFAULT_PARTITION, created_at: now })
      .execute();
    await this.sql
      .insertInto('context_keys')
      .values(hostKeys.map((key) => ({ ...key, context_id, holder: 'host' })))
      .execute();
    await this.sql
      .insertInto('profile_extensions')
      .values({ context_id, namespace: HEALTH_NAMESPACE, enabled: 1 })
      .execute();
  }

  hostKeys(contextId: string): Promise<WrappedKey[]> {
    return this.sql
      .selectFrom('context_keys')
      .select(['id', 'purpose', 'wrapped'])
      .where('context_id', '=', contextId)
      .where('holder', '=', 'host')
      .execute();
  }

  /** Public, since discovery lists them (PCP §2.3). */
  async enabledProfileExtensions(contextId: string): Promise<string[]> {
    const rows = await this.sql
      .selectFrom('profile_extensions')
      .select('namespace')
      .where('context_id', '=', contextId)
      .where('enabled', '=', 1)
      .execute();
    return rows.map((row) => row.namespace).sort();
  }

  async #find(column: 'id' | 'handle', value: string): Promise<Context | undefined> {
    const row = await this.sql
      .selectFrom('contexts')
      .selectAll()
      .where(column, '=', value)
      .executeTakeFirst();
    return row && toContext(row);
  }
}
