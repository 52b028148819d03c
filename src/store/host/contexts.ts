import type { Selectable } from 'kysely';
import { type ContextKind, type Feature, splitFeatures } from '../../pcp/names.ts';
import type { ToolsetName } from '../../pcp/toolsets.ts';
import { hasExpired, toGrant } from '../context/grants.ts';
import type { Sql } from '../database/database.ts';
import type { Tables } from '../tables.ts';
import { insertContext, type NewContext } from './new-context.ts';

/** A context as it stood when it was read, which is once per request. */
export interface Context {
  id: string;
  handle: string;
  kind: ContextKind;
  controller: string;
  custody: Tables['contexts']['custody'];
  /** The controller has suspended every grant's copy of the keys. */
  isLocked: boolean;
  features: readonly Feature[];
  /** The position of the change log. A cache that has reached it is up to date. */
  lastChange: number;
  /** Raised when data is destroyed or replaced. A cache from another epoch must be dropped. */
  epoch: number;
  /** Raised when its keys are replaced. A write that holds earlier ones is refused. */
  keyGeneration: number;
}

type ContextRow = Pick<
  Selectable<Tables['contexts']>,
  | Exclude<keyof Context, 'lastChange' | 'keyGeneration' | 'isLocked'>
  | 'is_locked'
  | 'last_change'
  | 'key_generation'
>;

export function toContext(row: ContextRow): Context {
  const { id, handle, kind, controller, custody, epoch } = row;
  const features = splitFeatures(row.features);
  const { last_change: lastChange, key_generation: keyGeneration } = row;
  const isLocked = row.is_locked === 1;
  return {
    id,
    handle,
    kind,
    controller,
    custody,
    isLocked,
    features,
    epoch,
    lastChange,
    keyGeneration,
  };
}

/** Its look-ups pass over a suspended context, so no door and no background job meets one. */
export class ContextDirectory {
  constructor(private readonly sql: Sql) {}

  byId(id: string): Promise<Context | undefined> {
    return this.#find('id', id);
  }

  async byHandle(handle: string): Promise<Context | undefined> {
    return /^[a-z0-9-]+$/.test(handle) ? this.#find('handle', handle) : undefined;
  }

  async all(): Promise<Context[]> {
    const rows = await this.#served().orderBy('created_at').execute();
    return rows.map(toContext);
  }

  /** For the operator. Oldest first. */
  async withSuspended(): Promise<{ context: Context; isSuspended: boolean }[]> {
    const rows = await this.sql.selectFrom('contexts').selectAll().orderBy('created_at').execute();
    return rows.map((row) => ({ context: toContext(row), isSuspended: row.suspended_at !== null }));
  }

  async hasSeveral(): Promise<boolean> {
    return (await this.sql.selectFrom('contexts').select('id').limit(2).execute()).length > 1;
  }

  /** The controller's display name, or else its id. */
  async controllerName({ id, controller }: Context): Promise<string> {
    const row = await this.sql
      .selectFrom('principals')
      .select('display_name')
      .where((eb) => eb.and({ context_id: id, id: controller }))
      .executeTakeFirst();
    return row?.display_name ?? controller;
  }

  /** Those in which the account is an active principal, oldest first. */
  async ofAccount(accountId: string): Promise<Context[]> {
    const joined = this.sql
      .selectFrom('principals')
      .select('context_id')
      .where((eb) => eb.and({ account_id: accountId, status: 'active' }));
    const rows = await this.#served().where('id', 'in', joined).orderBy('created_at').execute();
    return rows.map(toContext);
  }

  /** The one whose provider signed this browser in, if any. */
  async ofProviderSignIn(hash: string): Promise<Context[]> {
    const signedIn = this.sql
      .selectFrom('provider_sign_ins')
      .innerJoin('providers', 'providers.id', 'provider_sign_ins.provider_id')
      .select('providers.context_id')
      .where('hash', '=', hash);
    return (await this.#served().where('id', 'in', signedIn).execute()).map(toContext);
  }

  /** False if any context has had it. */
  async claimHandle(handle: string): Promise<boolean> {
    const claimed = await this.sql
      .insertInto('handles')
      .values({ handle })
      .onConflict((conflict) => conflict.doNothing())
      .returning('handle')
      .executeTakeFirst();
    return claimed !== undefined;
  }

  create(context: NewContext, now: number): Promise<Context> {
    return insertContext(this.sql, context, now).then(toContext);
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

  /** Public for the same reason. */
  async enabledConnections(contextId: string): Promise<string[]> {
    const rows = await this.sql
      .selectFrom('connections')
      .select('id')
      .where((eb) => eb.and({ context_id: contextId, enabled: 1 }))
      .execute();
    return rows.map((row) => row.id).sort();
  }

  /** Those of the grants that are in force. */
  async toolsetsInUse(contextId: string, now: number): Promise<ToolsetName[]> {
    const rows = await this.sql
      .selectFrom('grants')
      .selectAll()
      .where('context_id', '=', contextId)
      .where('revoked_at', 'is', null)
      .execute();
    const inForce = rows.map(toGrant).filter((grant) => !hasExpired(grant, now));
    return [...new Set(inForce.map(({ toolset }) => toolset))];
  }

  async #find(column: 'id' | 'handle', value: string): Promise<Context | undefined> {
    const row = await this.#served().where(column, '=', value).executeTakeFirst();
    return row && toContext(row);
  }

  #served() {
    return this.sql.selectFrom('contexts').selectAll().where('suspended_at', 'is', null);
  }
}
