import { newId } from '../../keys/random.ts';
import type { Sql } from '../database/database.ts';

export interface NewPasskey {
  name: string;
  host_name: string;
  credential_id: string;
  public_key: string;
  counter: number;
}

export interface Passkey extends Pick<NewPasskey, 'name' | 'host_name' | 'credential_id'> {
  id: string;
  created_at: number;
  last_used_at: number | null;
}

/** Every way into one account: its password, passkeys, recovery link and sign-ins. */
export class AccountCredentials {
  constructor(
    private readonly sql: Sql,
    private readonly accountId: string,
    private readonly now: number,
  ) {}

  /** Also ends what was gained before: every sign-in, and any recovery link. */
  async setPassword(hash: string): Promise<void> {
    await this.sql
      .updateTable('accounts')
      .set({ password_hash: hash })
      .where('id', '=', this.accountId)
      .execute();
    await this.#removeAll('recovery_links');
    await this.endSignIns();
  }

  async countSignIns(): Promise<number> {
    const { count } = await this.sql
      .selectFrom('sign_ins')
      .select((eb) => eb.fn.countAll().as('count'))
      .where('account_id', '=', this.accountId)
      .where('expires_at', '>', this.now)
      .executeTakeFirstOrThrow();
    return Number(count);
  }

  endSignIns(): Promise<void> {
    return this.#removeAll('sign_ins');
  }

  /** Replaces any earlier link. */
  async setRecoveryLink(hash: string, expiresAt: number): Promise<void> {
    await this.#removeAll('recovery_links');
    await this.sql
      .insertInto('recovery_links')
      .values({ account_id: this.accountId, hash, expires_at: expiresAt })
      .execute();
  }

  /** True once for each link. */
  async spendRecoveryLink(hash: string): Promise<boolean> {
    const { numDeletedRows } = await this.sql
      .deleteFrom('recovery_links')
      .where('account_id', '=', this.accountId)
      .where('hash', '=', hash)
      .where('expires_at', '>', this.now)
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0;
  }

  passkeys(): Promise<Passkey[]> {
    return this.sql
      .selectFrom('passkeys')
      .select(['id', 'name', 'host_name', 'credential_id', 'created_at', 'last_used_at'])
      .where('account_id', '=', this.accountId)
      .orderBy('created_at')
      .execute();
  }

  /** The new id, or undefined if any account already has that credential. */
  async addPasskey(passkey: NewPasskey): Promise<string | undefined> {
    const row = await this.sql
      .insertInto('passkeys')
      .values({ ...passkey, id: newId('pk'), account_id: this.accountId, created_at: this.now })
      .onConflict((conflict) => conflict.column('credential_id').doNothing())
      .returning('id')
      .executeTakeFirst();
    return row?.id;
  }

  async removePasskey(id: string): Promise<boolean> {
    const { numDeletedRows } = await this.sql
      .deleteFrom('passkeys')
      .where('account_id', '=', this.accountId)
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0;
  }

  removePasskeys(): Promise<void> {
    return this.#removeAll('passkeys');
  }

  async #removeAll(table: 'sign_ins' | 'recovery_links' | 'passkeys'): Promise<void> {
    await this.sql.deleteFrom(table).where('account_id', '=', this.accountId).execute();
  }
}
