import type { Sql } from '../database/database.ts';
import type { ContextBinding } from './binding.ts';
import { type Grant, toGrant } from './grants.ts';

/** The grants that an organization's policy made. A grant that a method takes is this context's. */
export class ManagedGrantRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Ended ones too. */
  async all(): Promise<Grant[]> {
    return (await this.#select().execute()).map(toGrant);
  }

  async of(principal: string, clientId: string): Promise<Grant | undefined> {
    const row = await this.#select()
      .where('principal', '=', principal)
      .where('client_id', '=', clientId)
      .executeTakeFirst();
    return row && toGrant(row);
  }

  async add(grant: Grant): Promise<void> {
    await this.sql.insertInto('managed_grants').values({ grant_id: grant.id }).execute();
  }

  /** The grant itself stays, for the access log. */
  async forget(grant: Grant): Promise<void> {
    await this.sql.deleteFrom('managed_grants').where('grant_id', '=', grant.id).execute();
  }

  async extend(grant: Grant, expiresAt: number): Promise<void> {
    await this.sql
      .updateTable('grants')
      .set({ expires_at: expiresAt })
      .where('context_id', '=', this.binding.contextId)
      .where('id', '=', grant.id)
      .execute();
  }

  #select() {
    return this.sql
      .selectFrom('grants')
      .innerJoin('managed_grants', 'managed_grants.grant_id', 'grants.id')
      .selectAll('grants')
      .where('context_id', '=', this.binding.contextId);
  }
}
