import type { Sql } from '../database/database.ts';
import { type Account, AccountDirectory } from '../host/accounts.ts';
import type { ContextBinding } from './binding.ts';

/** Binds accounts to this context's principals. */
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

  async hasOperator(): Promise<boolean> {
    return (await new AccountDirectory(this.sql).operatorId()) !== undefined;
  }

  /** Undefined if the name is taken. */
  addAccount(name: string, passwordHash: string): Promise<Account | undefined> {
    return new AccountDirectory(this.sql).create(name, passwordHash, this.binding.now);
  }

  /** Also ends every link to the principal. */
  async bind(principal: string, account: Account): Promise<void> {
    await this.sql
      .updateTable('principals')
      .set({ account_id: account.id })
      .where('context_id', '=', this.binding.contextId)
      .where('id', '=', principal)
      .execute();
    await this.endLinks(principal);
  }

  /** Reaches across contexts: only those that the operator made before enrolling lack an account. */
  async bindFounders(operator: Account): Promise<void> {
    await this.sql
      .updateTable('principals')
      .set({ account_id: operator.id })
      .where('is_founder', '=', 1)
      .where('status', '!=', 'removed')
      .where('account_id', 'is', null)
      .execute();
  }

  async replaceLinks(principal: string, hash: string, expiresAt: number): Promise<void> {
    await this.endLinks(principal);
    await this.sql
      .insertInto('enrolment_links')
      .values({ hash, context_id: this.binding.contextId, principal, expires_at: expiresAt })
      .execute();
  }

  async endLinks(principal: string): Promise<void> {
    await this.sql
      .deleteFrom('enrolment_links')
      .where('context_id', '=', this.binding.contextId)
      .where('principal', '=', principal)
      .execute();
  }
}
