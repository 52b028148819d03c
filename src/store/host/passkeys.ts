import type { Sql } from '../database/database.ts';
import type { Account } from './accounts.ts';

export interface KnownPasskey {
  id: string;
  account: Account;
  publicKey: string;
  counter: number;
}

/** What signing in with a passkey needs before it is known whose it is. */
export class PasskeyDirectory {
  constructor(private readonly sql: Sql) {}

  async byCredential(credentialId: string, hostName: string): Promise<KnownPasskey | undefined> {
    const row = await this.sql
      .selectFrom('passkeys')
      .innerJoin('accounts', 'accounts.id', 'passkeys.account_id')
      .select(['passkeys.id', 'account_id', 'accounts.name', 'public_key', 'counter'])
      .where('credential_id', '=', credentialId)
      .where('host_name', '=', hostName)
      .executeTakeFirst();
    return (
      row && {
        id: row.id,
        account: { id: row.account_id, name: row.name },
        publicKey: row.public_key,
        counter: row.counter,
      }
    );
  }

  /** False if the passkey was removed, or its counter moved, since it was read. */
  async markUsed(passkey: KnownPasskey, counter: number, now: number): Promise<boolean> {
    const { numUpdatedRows } = await this.sql
      .updateTable('passkeys')
      .set({ counter, last_used_at: now })
      .where('id', '=', passkey.id)
      .where('counter', '=', passkey.counter)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  /** True while the passkey exists. The update is for its lock: a removal must wait. */
  async hold(id: string): Promise<boolean> {
    const { numUpdatedRows } = await this.sql
      .updateTable('passkeys')
      .set({ id })
      .where('id', '=', id)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  /** Also deletes the expired ones, since anyone may ask for a challenge. */
  async addChallenge(hash: string, now: number, expiresAt: number): Promise<void> {
    await this.sql.deleteFrom('passkey_challenges').where('expires_at', '<=', now).execute();
    await this.sql
      .insertInto('passkey_challenges')
      .values({ hash, expires_at: expiresAt })
      .execute();
  }

  /** True once for each challenge. */
  async spendChallenge(hash: string, now: number): Promise<boolean> {
    const { numDeletedRows } = await this.sql
      .deleteFrom('passkey_challenges')
      .where('hash', '=', hash)
      .where('expires_at', '>', now)
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0;
  }
}
