import type { Selectable } from 'kysely';
import type { Sql } from '../database/database.ts';
import type { Tables } from '../tables.ts';

export interface KeySet {
  keys: { kty: string }[];
}

/** The public keys that a client signs its assertions with, under RFC 7591's names. */
export type ClientKeys = { jwks: KeySet } | { jwks_uri: string };

export interface NewClient {
  id: string;
  name: string;
  redirectUris: string[];
  secretHash: string | null;
  keys: ClientKeys | null;
}

export interface OAuthClient extends NewClient {
  /** Who gave the name: the client as it registered, the document at its id, or a controller. */
  source: 'registration' | 'document' | 'controller';
  /** The only context that it can ask for, if a controller registered it. */
  contextId: string | null;
  /** Whether it may call without proving who it is. */
  isPublic: boolean;
  wasApproved: boolean;
}

export interface RegisteredClient extends OAuthClient {
  createdAt: number;
}

export function toClient(row: Selectable<Tables['oauth_clients']>): RegisteredClient {
  return {
    id: row.id,
    name: row.name,
    redirectUris: JSON.parse(row.redirect_uris),
    secretHash: row.secret_hash,
    keys: row.public_keys === null ? null : JSON.parse(row.public_keys),
    source: row.context_id === null ? 'registration' : 'controller',
    contextId: row.context_id,
    isPublic: row.secret_hash === null && row.public_keys === null,
    wasApproved: row.approved_at !== null,
    createdAt: row.created_at,
  };
}

export class OAuthClients {
  constructor(private readonly sql: Sql) {}

  async byId(id: string): Promise<RegisteredClient | undefined> {
    const row = await this.sql
      .selectFrom('oauth_clients')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirst();
    return row && toClient(row);
  }

  /** Stands in for `wasApproved` where a client has a document and so no row. */
  async everHadGrant(id: string): Promise<boolean> {
    const row = await this.sql
      .selectFrom('grants')
      .select('id')
      .where('client_id', '=', id)
      .where('kind', '=', 'oauth')
      .limit(1)
      .executeTakeFirst();
    return row !== undefined;
  }

  /** With `contextId`, that context's controller registers it, which counts as an approval. */
  async register(client: NewClient, now: number, contextId?: string): Promise<RegisteredClient> {
    const row = await this.sql
      .insertInto('oauth_clients')
      .values({
        id: client.id,
        name: client.name,
        redirect_uris: JSON.stringify(client.redirectUris),
        secret_hash: client.secretHash,
        public_keys: client.keys && JSON.stringify(client.keys),
        context_id: contextId,
        created_at: now,
        approved_at: contextId ? now : null,
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    return toClient(row);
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
