import { hashSecret } from '../../keys/random.ts';
import type { Sql } from '../database/database.ts';

/** What is kept of a provider's discovery document. */
export type ProviderMetadata = {
  issuer: string;
  authorization_endpoint: string;
  token_endpoint: string;
  jwks_uri: string;
  token_endpoint_auth_methods_supported?: string[];
  id_token_signing_alg_values_supported?: string[];
  authorization_response_iss_parameter_supported?: boolean;
};

/** What an identity assertion can buy without the consent screen (PCP §3.7 item 2). */
export interface Policy {
  clients: string[];
  scopes: string[];
}

/** An organization's OpenID Connect provider, as one context uses it. */
export interface Provider {
  /** New after every change, which so ends all that was begun under the old one. */
  id: string;
  contextId: string;
  metadata: ProviderMetadata;
  clientId: string;
  /** Whether the operator has let the issuer's origin be a private address. */
  isPrivate: boolean;
  policy: Policy | null;
}

export interface LinkedMember {
  principal: string;
  displayName: string | null;
}

/** A subject means something only with its issuer, and must not match across contexts. */
export function subjectHashOf({ contextId, metadata }: Provider, subject: string): string {
  return hashSecret(JSON.stringify([contextId, metadata.issuer, subject]));
}

/** Sign-ins through a provider are kept apart from those of accounts, and never name one. */
export class ProviderDirectory {
  constructor(private readonly sql: Sql) {}

  async of(contextId: string): Promise<Provider | undefined> {
    const row = await this.#inForce(contextId)
      .select(['providers.id', 'metadata', 'client_id', 'is_private', 'policy'])
      .executeTakeFirst();
    return (
      row && {
        id: row.id,
        contextId,
        metadata: JSON.parse(row.metadata),
        clientId: row.client_id,
        isPrivate: row.is_private === 1,
        policy: row.policy === null ? null : JSON.parse(row.policy),
      }
    );
  }

  memberBySubject(provider: Provider, subject: string): Promise<LinkedMember | undefined> {
    return this.#activeMembers(provider.contextId)
      .where('providers.id', '=', provider.id)
      .where('link.subject_hash', '=', subjectHashOf(provider, subject))
      .executeTakeFirst();
  }

  memberBySignIn(contextId: string, hash: string, now: number): Promise<LinkedMember | undefined> {
    return this.#activeMembers(contextId)
      .innerJoin('provider_sign_ins as sign_in', 'sign_in.subject_hash', 'link.subject_hash')
      .whereRef('sign_in.provider_id', '=', 'providers.id')
      .where('sign_in.hash', '=', hash)
      .where('sign_in.expires_at', '>', now)
      .executeTakeFirst();
  }

  async addAttempt(
    provider: Provider,
    hash: string,
    sealed: Buffer,
    expiresAt: number,
  ): Promise<void> {
    await this.sql
      .insertInto('provider_attempts')
      .values({ hash, provider_id: provider.id, sealed, expires_at: expiresAt })
      .execute();
  }

  /** Gives what the attempt holds to one caller only, in any number of processes. */
  async spendAttempt(provider: Provider, hash: string, now: number): Promise<Buffer | undefined> {
    const row = await this.sql
      .deleteFrom('provider_attempts')
      .where('hash', '=', hash)
      .where('provider_id', '=', provider.id)
      .where('expires_at', '>', now)
      .returning('sealed')
      .executeTakeFirst();
    return row?.sealed;
  }

  async removeSignIn(hash: string): Promise<void> {
    await this.sql.deleteFrom('provider_sign_ins').where('hash', '=', hash).execute();
  }

  async removeExpired(now: number): Promise<void> {
    await this.sql.deleteFrom('provider_attempts').where('expires_at', '<=', now).execute();
    await this.sql.deleteFrom('provider_sign_ins').where('expires_at', '<=', now).execute();
  }

  /** A provider counts only while the organization that chose it controls the context. */
  #inForce(contextId: string) {
    return this.sql
      .selectFrom('providers')
      .innerJoin('contexts', 'contexts.id', 'providers.context_id')
      .where('contexts.id', '=', contextId)
      .whereRef('contexts.controller', '=', 'providers.controller');
  }

  #activeMembers(contextId: string) {
    return this.#inForce(contextId)
      .innerJoin('provider_subjects as link', 'link.context_id', 'contexts.id')
      .innerJoin('principals', (join) =>
        join
          .onRef('principals.context_id', '=', 'link.context_id')
          .onRef('principals.id', '=', 'link.principal'),
      )
      .select(['principals.id as principal', 'principals.display_name as displayName'])
      .where('principals.status', '=', 'active');
  }
}
