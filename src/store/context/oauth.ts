import type { Sql } from '../database/database.ts';
import {
  type NewClient,
  OAuthClients,
  type RegisteredClient,
  toClient,
} from '../host/oauth-clients.ts';
import type { Credential } from '../host/oauth-credentials.ts';
import type { ContextBinding } from './binding.ts';
import type { Grant } from './grants.ts';

export interface NewCredential extends Pick<Credential, 'hash' | 'kind' | 'askedScopes'> {
  expiresAt: number;
  redirectUri?: string;
  codeChallenge?: string;
}

/** What OAuth adds to a context. A grant that a method takes must be one of this context's. */
export class OAuthRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** The grant ends with its last credential, so one that nobody uses does not stay active. */
  async addCredential(grant: Grant, credential: NewCredential): Promise<void> {
    await this.sql
      .insertInto('oauth_credentials')
      .values({
        hash: credential.hash,
        kind: credential.kind,
        grant_id: grant.id,
        redirect_uri: credential.redirectUri,
        code_challenge: credential.codeChallenge,
        asked_scopes: credential.askedScopes.join(' '),
        expires_at: credential.expiresAt,
      })
      .execute();
    await this.sql
      .updateTable('grants')
      .set({ expires_at: credential.expiresAt })
      .where('context_id', '=', this.binding.contextId)
      .where('id', '=', grant.id)
      .where('expires_at', '<', credential.expiresAt)
      .execute();
  }

  /** True for exactly one of any number of callers, in any number of processes. */
  async spendCredential(grant: Grant, hash: string): Promise<boolean> {
    const { numUpdatedRows } = await this.sql
      .updateTable('oauth_credentials')
      .set({ spent_at: this.binding.now })
      .where('hash', '=', hash)
      .where('grant_id', '=', grant.id)
      .where('spent_at', 'is', null)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  async wasSpentAfter(grant: Grant, hash: string, instant: number): Promise<boolean> {
    const row = await this.sql
      .selectFrom('oauth_credentials')
      .select('hash')
      .where('hash', '=', hash)
      .where('grant_id', '=', grant.id)
      .where('spent_at', '>', instant)
      .executeTakeFirst();
    return row !== undefined;
  }

  /** The clients that this context's controller registered, oldest first. */
  async clients(): Promise<RegisteredClient[]> {
    const rows = await this.sql
      .selectFrom('oauth_clients')
      .selectAll()
      .where('context_id', '=', this.binding.contextId)
      .orderBy('created_at')
      .orderBy('id')
      .execute();
    return rows.map(toClient);
  }

  addClient(client: NewClient): Promise<RegisteredClient> {
    return new OAuthClients(this.sql).register(client, this.binding.now, this.binding.contextId);
  }

  async removeClient(id: string): Promise<void> {
    await this.sql
      .deleteFrom('oauth_clients')
      .where('context_id', '=', this.binding.contextId)
      .where('id', '=', id)
      .execute();
  }

  async markClientApproved(grant: Grant): Promise<void> {
    await this.sql
      .updateTable('oauth_clients')
      .set({ approved_at: this.binding.now })
      .where('id', '=', grant.clientId)
      .where('approved_at', 'is', null)
      .execute();
  }
}
