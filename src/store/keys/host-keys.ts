import type { WrappedKey } from '../../keys/master-key.ts';
import type { Sql } from '../database/database.ts';

/** The context keys that the master key wraps: all under `host` custody, else the metadata key. */
export class HostKeys {
  constructor(private readonly sql: Sql) {}

  of(contextId: string): Promise<WrappedKey[]> {
    return this.sql
      .selectFrom('context_keys')
      .select(['id', 'purpose', 'wrapped'])
      .where('context_id', '=', contextId)
      .execute();
  }

  async replace(context_id: string, keys: readonly WrappedKey[]): Promise<void> {
    await this.sql.deleteFrom('context_keys').where('context_id', '=', context_id).execute();
    await this.sql
      .insertInto('context_keys')
      .values(keys.map((key) => ({ ...key, context_id })))
      .execute();
  }
}
