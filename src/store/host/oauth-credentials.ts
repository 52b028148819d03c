import { splitScopes } from '../../pcp/scopes.ts';
import type { Sql } from '../database/database.ts';
import type { Tables } from '../tables.ts';

/** An authorization code or a refresh token: a secret that buys tokens once. */
export interface Credential {
  hash: string;
  kind: Tables['oauth_credentials']['kind'];
  grantId: string;
  /** What the client asked for at consent and got. Each credential hands it to the next. */
  askedScopes: string[];
  /** Set on a code, from the request that it answers. */
  redirectUri: string | null;
  codeChallenge: string | null;
}

/** Finds the grant behind what a client presents. Changes go through the grant's context. */
export class CredentialDirectory {
  constructor(private readonly sql: Sql) {}

  /** Spent ones too, so that a replay is recognised. */
  async byHash(hash: string, now: number): Promise<Credential | undefined> {
    const row = await this.sql
      .selectFrom('oauth_credentials')
      .select(['hash', 'kind', 'grant_id as grantId', 'asked_scopes as askedScopes'])
      .select(['redirect_uri as redirectUri', 'code_challenge as codeChallenge'])
      .where('hash', '=', hash)
      .where('expires_at', '>', now)
      .executeTakeFirst();
    return row && { ...row, askedScopes: splitScopes(row.askedScopes) };
  }

  async grantIdOfAccessToken(hash: string): Promise<string | undefined> {
    const row = await this.sql
      .selectFrom('access_tokens')
      .select('grant_id')
      .where('hash', '=', hash)
      .executeTakeFirst();
    return row?.grant_id;
  }

  /** True the first time only, in any process. */
  async spendAssertion(hash: string, expiresAt: number): Promise<boolean> {
    const row = await this.sql
      .insertInto('oauth_assertions')
      .values({ hash, expires_at: expiresAt })
      .onConflict((conflict) => conflict.doNothing())
      .returning('hash')
      .executeTakeFirst();
    return row !== undefined;
  }

  async removeExpired(now: number): Promise<void> {
    await this.sql.deleteFrom('oauth_assertions').where('expires_at', '<=', now).execute();
    await this.sql.deleteFrom('access_tokens').where('expires_at', '<=', now).execute();
    await this.sql.deleteFrom('oauth_credentials').where('expires_at', '<=', now).execute();
  }
}
