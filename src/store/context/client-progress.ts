import type { Sql } from '../database/database.ts';
import type { ContextBinding } from './binding.ts';

export interface Registration {
  id: string;
  name: string;
  createdAt: number;
}

/** What grants alone do not tell about how far an OAuth client got. */
export class ClientProgressRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** A refresh token comes with every first access token, and outlives it. */
  async grantIdsWithTokens(): Promise<Set<string>> {
    const rows = await this.sql
      .selectFrom('oauth_credentials')
      .innerJoin('grants', 'grants.id', 'oauth_credentials.grant_id')
      .select('grants.id')
      .distinct()
      .where('grants.context_id', '=', this.binding.contextId)
      .where('oauth_credentials.kind', '=', 'refresh')
      .execute();
    return new Set(rows.map(({ id }) => id));
  }

  /** Newest first. A registration names no context, so only the host's first one is told of it. */
  unapproved(limit: number): Promise<Registration[]> {
    const firstContext = this.sql
      .selectFrom('host_values')
      .select('value')
      .where('name', '=', 'first_context')
      .where('value', '=', this.binding.contextId);
    return this.sql
      .selectFrom('oauth_clients')
      .select(['id', 'name', 'created_at as createdAt'])
      .where('approved_at', 'is', null)
      .where((eb) => eb.exists(firstContext))
      .orderBy('created_at', 'desc')
      .orderBy('id')
      .limit(limit)
      .execute();
  }
}
