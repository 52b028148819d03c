import type { Sql } from '../database/database.ts';
import type { Context } from './contexts.ts';

/** One-use links, each of which lets its holder bind an account to a principal. */
export class EnrolmentLinks {
  constructor(private readonly sql: Sql) {}

  /** Whether the context's founder has an account. */
  async isClaimed(contextId: string): Promise<boolean> {
    const row = await this.#founderOf(contextId).select('account_id').executeTakeFirst();
    return Boolean(row?.account_id);
  }

  async addForFounder(context: Context, hash: string, expiresAt: number): Promise<void> {
    await this.sql
      .insertInto('enrolment_links')
      .values({
        hash,
        context_id: context.id,
        principal: this.#founderOf(context.id).select('id'),
        expires_at: expiresAt,
      })
      .execute();
  }

  /** Whom a link is for, while it works. */
  find(hash: string, now: number): Promise<{ contextId: string; principal: string } | undefined> {
    return this.sql
      .selectFrom('enrolment_links')
      .select(['context_id as contextId', 'principal'])
      .where('hash', '=', hash)
      .where('expires_at', '>', now)
      .executeTakeFirst();
  }

  async addForNewContext(hash: string, expiresAt: number): Promise<void> {
    await this.sql
      .insertInto('context_invitations')
      .values({ hash, expires_at: expiresAt })
      .execute();
  }

  async isForNewContext(hash: string, now: number): Promise<boolean> {
    const row = await this.sql
      .selectFrom('context_invitations')
      .select('hash')
      .where('hash', '=', hash)
      .where('expires_at', '>', now)
      .executeTakeFirst();
    return row !== undefined;
  }

  /** Whether this call was the one that spent it. */
  async spendForNewContext(hash: string, now: number): Promise<boolean> {
    const row = await this.sql
      .deleteFrom('context_invitations')
      .where('hash', '=', hash)
      .where('expires_at', '>', now)
      .returning('hash')
      .executeTakeFirst();
    return row !== undefined;
  }

  async removeExpired(now: number): Promise<void> {
    await this.sql.deleteFrom('enrolment_links').where('expires_at', '<=', now).execute();
    await this.sql.deleteFrom('context_invitations').where('expires_at', '<=', now).execute();
  }

  #founderOf(contextId: string) {
    return this.sql
      .selectFrom('principals')
      .where((eb) => eb.and({ context_id: contextId, is_founder: 1 }));
  }
}
