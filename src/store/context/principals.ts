import type { Sql } from '../database/database.ts';
import { toFlag } from '../tables/flag.ts';
import type { Tables } from '../tables.ts';
import type { ContextBinding } from './binding.ts';

export interface Principal {
  id: string;
  status: Tables['principals']['status'];
  displayName: string | null;
  /** Acts for the organization that controls the context (PCP §9.2.1). */
  isAdmin: boolean;
  /** Null until somebody's account is bound to it. */
  accountId: string | null;
}

export interface Delegation {
  agent: string;
  human: string;
}

export class PrincipalRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** By id. Removed ones stay, so that an id is never used again (PCP §9.2.4). */
  async all(): Promise<Principal[]> {
    const rows = await this.sql
      .selectFrom('principals')
      .selectAll()
      .where('context_id', '=', this.binding.contextId)
      .execute();
    const principals = rows.map((row) => ({
      id: row.id,
      status: row.status,
      displayName: row.display_name,
      isAdmin: row.is_admin === 1,
      accountId: row.account_id,
    }));
    return principals.sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  async save({ id, status, displayName, isAdmin, accountId }: Principal): Promise<void> {
    const columns = {
      status,
      display_name: displayName,
      is_admin: toFlag(isAdmin),
      account_id: accountId,
    };
    await this.sql
      .insertInto('principals')
      .values({ context_id: this.binding.contextId, id, ...columns })
      .onConflict((conflict) => conflict.columns(['context_id', 'id']).doUpdateSet(columns))
      .execute();
  }

  delegations(): Promise<Delegation[]> {
    return this.sql
      .selectFrom('delegations')
      .select(['agent', 'human'])
      .where('context_id', '=', this.binding.contextId)
      .execute();
  }

  async addDelegation(delegation: Delegation): Promise<void> {
    await this.sql
      .insertInto('delegations')
      .values({ context_id: this.binding.contextId, ...delegation })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async removeDelegation(delegation: Delegation): Promise<void> {
    await this.sql
      .deleteFrom('delegations')
      .where((eb) => eb.and({ context_id: this.binding.contextId, ...delegation }))
      .execute();
  }
}
