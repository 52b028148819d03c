import type { Sql } from '../database/database.ts';
import { identityOf } from '../keys/identities.ts';
import { toFlag } from '../tables/flag.ts';
import type { ContextBinding } from './binding.ts';
import type { Connection, Credentials } from './connection-shapes.ts';

/** Credentials have a table of their own, so that no listing or export ever opens them. */
export class ConnectionRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Needs no keys, since discovery lists the ids. */
  async ids(): Promise<{ id: string; enabled: boolean }[]> {
    const rows = await this.sql
      .selectFrom('connections')
      .select(['id', 'enabled'])
      .where('context_id', '=', this.binding.contextId)
      .orderBy('id')
      .execute();
    return rows.map(({ id, enabled }) => ({ id, enabled: enabled === 1 }));
  }

  async byId(id: string): Promise<Connection | undefined> {
    const row = await this.sql
      .selectFrom('connections')
      .select(['enabled', 'sealed'])
      .where((eb) => eb.and({ context_id: this.binding.contextId, id }))
      .executeTakeFirst();
    return (
      row && {
        ...this.binding.keys.openJson<Connection>(identityOf.connection(id), row.sealed),
        id,
        enabled: row.enabled === 1,
      }
    );
  }

  async save({ id, enabled, ...content }: Connection): Promise<void> {
    const columns = {
      enabled: toFlag(enabled),
      sealed: this.binding.keys.sealJson(identityOf.connection(id), content),
    };
    await this.sql
      .insertInto('connections')
      .values({ context_id: this.binding.contextId, id, ...columns })
      .onConflict((conflict) => conflict.columns(['context_id', 'id']).doUpdateSet(columns))
      .execute();
  }

  /** Its credentials follow by their foreign key. */
  async remove(id: string): Promise<void> {
    await this.sql
      .deleteFrom('connections')
      .where((eb) => eb.and({ context_id: this.binding.contextId, id }))
      .execute();
  }

  async credentials(id: string): Promise<Credentials> {
    const row = await this.sql
      .selectFrom('connection_credentials')
      .select('sealed')
      .where((eb) => eb.and({ context_id: this.binding.contextId, id }))
      .executeTakeFirst();
    return row ? this.binding.keys.openJson(identityOf.credentials(id), row.sealed) : {};
  }

  async saveCredentials(id: string, credentials: Credentials): Promise<void> {
    const sealed = this.binding.keys.sealJson(identityOf.credentials(id), credentials);
    await this.sql
      .insertInto('connection_credentials')
      .values({ context_id: this.binding.contextId, id, sealed })
      .onConflict((conflict) => conflict.columns(['context_id', 'id']).doUpdateSet({ sealed }))
      .execute();
  }
}
