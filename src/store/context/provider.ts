import { newId } from '../../keys/random.ts';
import type { Sql } from '../database/database.ts';
import { type Policy, type Provider, ProviderDirectory, subjectHashOf } from '../host/providers.ts';
import { identityOf } from '../keys/identities.ts';
import { toFlag } from '../tables/flag.ts';
import type { ContextBinding } from './binding.ts';

export interface NewProvider extends Omit<Provider, 'id' | 'contextId'> {
  controller: string;
  clientSecret: string;
}

/** The context's identity provider, and the members that are linked to its subjects. */
export class ProviderRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  current(): Promise<Provider | undefined> {
    return new ProviderDirectory(this.sql).of(this.binding.contextId);
  }

  async clientSecret(): Promise<string> {
    const row = await this.sql
      .selectFrom('providers')
      .select(['id', 'sealed_secret'])
      .where('context_id', '=', this.binding.contextId)
      .executeTakeFirstOrThrow();
    return this.binding.keys.open(identityOf.provider(row.id), row.sealed_secret).toString();
  }

  /** The sign-ins and attempts of the one before go with its row. */
  async replace(provider: NewProvider): Promise<void> {
    await this.remove();
    const id = newId('op');
    await this.sql
      .insertInto('providers')
      .values({
        id,
        context_id: this.binding.contextId,
        controller: provider.controller,
        metadata: JSON.stringify(provider.metadata),
        client_id: provider.clientId,
        is_private: toFlag(provider.isPrivate),
        policy: provider.policy && JSON.stringify(provider.policy),
        sealed_secret: this.binding.keys.seal(
          identityOf.provider(id),
          Buffer.from(provider.clientSecret),
          'metadata',
        ),
      })
      .execute();
  }

  async remove(): Promise<void> {
    await this.sql
      .deleteFrom('providers')
      .where('context_id', '=', this.binding.contextId)
      .execute();
  }

  async setPolicy(policy: Policy | null): Promise<void> {
    await this.sql
      .updateTable('providers')
      .set({ policy: policy && JSON.stringify(policy) })
      .where('context_id', '=', this.binding.contextId)
      .execute();
  }

  async linkedPrincipals(): Promise<string[]> {
    const rows = await this.#links().execute();
    return rows.map((row) => row.principal).sort();
  }

  /** Whatever the member's status. */
  async principalOf(provider: Provider, subject: string): Promise<string | undefined> {
    const hash = subjectHashOf(provider, subject);
    return (await this.#links().where('subject_hash', '=', hash).executeTakeFirst())?.principal;
  }

  async link(provider: Provider, principal: string, subject: string): Promise<void> {
    const subject_hash = subjectHashOf(provider, subject);
    await this.sql
      .insertInto('provider_subjects')
      .values({ context_id: this.binding.contextId, principal, subject_hash })
      .execute();
  }

  /** The member's sign-ins go with the link. */
  async unlink(principal: string): Promise<void> {
    await this.#deleteLinks().where('principal', '=', principal).execute();
  }

  async unlinkAll(): Promise<void> {
    await this.#deleteLinks().execute();
  }

  async addSignIn(
    provider: Provider,
    subject: string,
    hash: string,
    expiresAt: number,
  ): Promise<void> {
    const subject_hash = subjectHashOf(provider, subject);
    await this.sql
      .insertInto('provider_sign_ins')
      .values({ hash, provider_id: provider.id, subject_hash, expires_at: expiresAt })
      .execute();
  }

  #links() {
    return this.sql
      .selectFrom('provider_subjects')
      .select('principal')
      .where('context_id', '=', this.binding.contextId);
  }

  #deleteLinks() {
    return this.sql
      .deleteFrom('provider_subjects')
      .where('context_id', '=', this.binding.contextId);
  }
}
