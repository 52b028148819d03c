import type { Sql } from '../database/database.ts';
import type { Context } from './contexts.ts';

/** One-use links, each of which lets its holder bind a new account to a principal. */
export class EnrolmentLinks {
  constructor(private readonly sql: Sql) {}

  /** Whether the context's controller has an account. */
  async isClaimed(contextId: string): Promise<boolean> {
    const row = await this.sql
      .selectFrom('contexts')
      .innerJoin('principals', 'principals.context_id', 'contexts.id')
      .select('account_id')
      .whereRef('principals.id', '=', 'contexts.controller')
      .where('contexts.id', '=', contextId)
      .executeTakeFirst();
    return Boolean(row?.account_id);
  }

  async addForController(context: Context, hash: string, expiresAt: number): Promise<void> {
    await this.sql
      .insertInto('enrolment_links')
      .values({
        hash,
        context_id: context.id,
        principal: context.controller,
        expires_at: expiresAt,
      })
      .execute();
  }

  /** The id of the context that a link is for, while the link works. */
  async contextIdOf(hash: string, now: number): Promise<string | undefined> {
    const row = await this.sql
      .selectFrom('enrolment_links')
      .select('context_id')
      .where('hash', '=', hash)
      .where('expires_at', '>', now)
      .executeTakeFirst();
    return row?.context_id;
  }

  async removeExpired(now: number): Promise<void> {
    await this.sql.deleteFrom('enrolment_links').where('expires_at', '<=', now).execute();
  }
}
