import type { Sql } from '../database/database.ts';

export interface OAuthClient {
  id: string;
  /** What the client calls itself. Nobody has verified it. */
  name: string;
  redirectUris: string[];
  /** Null for a public client. */
  secretHash: string | null;
  wasApproved: boolean;
}

export class OAuthClients {
  constructor(private readonly sql: Sql) {}

  async byId(id: string): Promise<OAuthClient | undefined> {
    const row = await this.sql
      .selectFrom('oauth_clients')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirst();
    return (
      row && {
        id: row.id,
        name: row.name,
        redirectUris: JSON.parse(row.redirect_uris),
        secretHash: row.secret_hash,
        wasApproved: row.approved_at !== null,
      }
    );
  }

  async register(client: Omit<OAuthClient, 'wasApproved'>, now: number): Promise<void> {
    await this.sql
      .insertInto('oauth_clients')
      .values({
        id: client.id,
        name: client.name,
        redirect_uris: JSON.stringify(client.redirectUris),
        secret_hash: client.secretHash,
        created_at: now,
      })
      .execute();
  }

  /** One that was ever approved stays: clients keep their id for good, and never register again. */
  async removeUnapproved(registeredBefore: number): Promise<void> {
    await this.sql
      .deleteFrom('oauth_clients')
      .where('approved_at', 'is', null)
      .where('created_at', '<', registeredBefore)
      .execute();
  }
}
