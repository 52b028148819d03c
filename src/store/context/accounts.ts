import type { Sql } from '../database/database.ts';
import { AccountCredentials } from './account-credentials.ts';
import type { ContextBinding } from './binding.ts';

export interface BoundAccount {
  id: string;
  name: string;
  principal: string;
  createdAt: number;
  credentials: AccountCredentials;
}

/** The accounts that are bound to this context's principals. */
export class AccountRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async all(): Promise<BoundAccount[]> {
    const rows = await this.#accounts().orderBy('accounts.created_at').execute();
    return rows.map((row) => ({ ...row, credentials: this.#credentialsOf(row.id) }));
  }

  async of(principal: string): Promise<BoundAccount | undefined> {
    const row = await this.#accounts().where('principals.id', '=', principal).executeTakeFirst();
    return row && { ...row, credentials: this.#credentialsOf(row.id) };
  }

  #accounts() {
    return this.sql
      .selectFrom('principals')
      .innerJoin('accounts', 'accounts.id', 'principals.account_id')
      .select([
        'accounts.id',
        'accounts.name',
        'principals.id as principal',
        'accounts.created_at as createdAt',
      ])
      .where('principals.context_id', '=', this.binding.contextId);
  }

  #credentialsOf(accountId: string): AccountCredentials {
    return new AccountCredentials(this.sql, accountId, this.binding.now);
  }
}
