import { newId } from '../../keys/random.ts';
import type { Sql } from '../database/database.ts';
import { type Account, foldName } from '../host/accounts.ts';
import type { ContextBinding } from './binding.ts';

/** Binds new accounts to this context's principals. */
export class EnrolmentRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** The principal that a working link is for, unless that principal has an account. */
  async principalOfLink(hash: string): Promise<string | undefined> {
    const row = await this.sql
      .selectFrom('enrolment_links as link')
      .innerJoin('principals', 'principals.context_id', 'link.context_id')
      .select('link.principal')
      .whereRef('principals.id', '=', 'link.principal')
      .where('principals.account_id', 'is', null)
      .where('link.context_id', '=', this.binding.contextId)
      .where('link.hash', '=', hash)
      .where('link.expires_at', '>', this.binding.now)
      .executeTakeFirst();
    return row?.principal;
  }

  /** Also ends every link to the principal. */
  async createAccount(principal: string, name: string, passwordHash: string): Promise<Account> {
    const { contextId, now } = this.binding;
    const account = { id: newId('ac'), name };
    await this.sql
      .insertInto('accounts')
      .values({
        ...account,
        folded_name: foldName(name),
        password_hash: passwordHash,
        created_at: now,
      })
      .execute();
    await this.sql
      .updateTable('principals')
      .set({ account_id: account.id })
      .where('context_id', '=', contextId)
      .where('id', '=', principal)
      .execute();
    await this.endLinks(principal);
    return account;
  }

  async endLinks(principal: string): Promise<void> {
    await this.sql
      .deleteFrom('enrolment_links')
      .where('context_id', '=', this.binding.contextId)
      .where('principal', '=', principal)
      .execute();
  }
}
