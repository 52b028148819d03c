import { newId } from '../../keys/random.ts';
import type { ContextKind } from '../../pcp/names.ts';
import type { Sql } from '../database/database.ts';

/** A person's sign-in on the host. It is bound to a principal in each of their contexts. */
export interface Account {
  id: string;
  name: string;
}

export interface SignedInAccount extends Account {
  signedInAt: number;
}

/** A context in which an account is an active member. */
export interface HeldContext {
  id: string;
  kind: ContextKind;
}

/** Names that differ only in case or in Unicode spelling are the same name. */
export function foldName(name: string): string {
  return name.normalize('NFKC').trim().toLowerCase();
}

export class AccountDirectory {
  constructor(private readonly sql: Sql) {}

  /** Undefined if the name is taken. */
  create(name: string, passwordHash: string, now: number): Promise<Account | undefined> {
    return this.sql
      .insertInto('accounts')
      .values({
        id: newId('ac'),
        name,
        folded_name: foldName(name),
        password_hash: passwordHash,
        created_at: now,
      })
      .onConflict((conflict) => conflict.doNothing())
      .returning(['id', 'name'])
      .executeTakeFirst();
  }

  byName(name: string): Promise<(Account & { passwordHash: string }) | undefined> {
    return this.sql
      .selectFrom('accounts')
      .select(['id', 'name', 'password_hash as passwordHash'])
      .where('folded_name', '=', foldName(name))
      .executeTakeFirst();
  }

  bySignIn(hash: string, now: number): Promise<SignedInAccount | undefined> {
    return this.sql
      .selectFrom('sign_ins')
      .innerJoin('accounts', 'accounts.id', 'sign_ins.account_id')
      .select(['id', 'name', 'sign_ins.created_at as signedInAt'])
      .where('hash', '=', hash)
      .where('expires_at', '>', now)
      .executeTakeFirst();
  }

  byRecoveryLink(hash: string, now: number): Promise<Account | undefined> {
    return this.sql
      .selectFrom('recovery_links')
      .innerJoin('accounts', 'accounts.id', 'recovery_links.account_id')
      .select(['id', 'name'])
      .where('hash', '=', hash)
      .where('expires_at', '>', now)
      .executeTakeFirst();
  }

  /** The context whose log records the account: a personal one first, which no one else reads. */
  async homeContextId(accountId: string): Promise<string | undefined> {
    const contexts = await this.contextsOf(accountId);
    return (contexts.find(({ kind }) => kind === 'personal') ?? contexts[0])?.id;
  }

  /** Oldest first. For the account's holder alone: no context may learn of the others. */
  contextsOf(accountId: string): Promise<HeldContext[]> {
    return this.sql
      .selectFrom('principals')
      .innerJoin('contexts', 'contexts.id', 'principals.context_id')
      .select(['contexts.id', 'contexts.kind'])
      .where('principals.account_id', '=', accountId)
      .where('principals.status', '=', 'active')
      .where('contexts.suspended_at', 'is', null)
      .orderBy('contexts.created_at')
      .execute();
  }

  /** The account of the first context's controller, once they have enrolled. */
  async operatorId(): Promise<string | undefined> {
    const row = await this.sql
      .selectFrom('host_values')
      .innerJoin('contexts', 'contexts.id', 'host_values.value')
      .innerJoin('principals', 'principals.context_id', 'contexts.id')
      .select('account_id')
      .where('host_values.name', '=', 'first_context')
      .where('principals.is_founder', '=', 1)
      .executeTakeFirst();
    return row?.account_id ?? undefined;
  }

  /** True while that is the account's password. The update is for its lock: a change must wait. */
  async holdPassword({ id }: Account, passwordHash: string): Promise<boolean> {
    const { numUpdatedRows } = await this.sql
      .updateTable('accounts')
      .set({ password_hash: passwordHash })
      .where((eb) => eb.and({ id, password_hash: passwordHash }))
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  /** With its passkeys and sign-ins, unless it is a principal in some context. */
  async removeIfUnbound(id: string): Promise<void> {
    const bound = this.sql.selectFrom('principals').select('id').where('account_id', '=', id);
    await this.sql
      .deleteFrom('accounts')
      .where('id', '=', id)
      .where((eb) => eb.not(eb.exists(bound)))
      .execute();
  }

  async addSignIn(account: Account, hash: string, now: number, expiresAt: number): Promise<void> {
    await this.sql
      .insertInto('sign_ins')
      .values({ hash, account_id: account.id, created_at: now, expires_at: expiresAt })
      .execute();
  }

  async removeSignIn(hash: string): Promise<void> {
    await this.sql.deleteFrom('sign_ins').where('hash', '=', hash).execute();
  }

  async removeExpiredSignIns(now: number): Promise<void> {
    await this.sql.deleteFrom('sign_ins').where('expires_at', '<=', now).execute();
  }
}
