import { type Right, splitRights } from '../../pcp/rights.ts';
import { splitScopes } from '../../pcp/scopes.ts';
import { type Grant, hasExpired, toGrant } from '../context/grants.ts';
import type { Sql } from '../database/database.ts';
import type { Flag } from '../tables/flag.ts';
import { type Context, toContext } from './contexts.ts';

/** A grant that is in force, with its context as it stands now. */
export interface Admission {
  context: Context;
  grant: Grant;
  /** The grant's scopes, less any that the presented token lacks. */
  scopes: string[];
  isAdmin: boolean;
}

/** Asked on every request and never cached, so a revocation holds at once in every process. */
export class AdmissionRecords {
  constructor(private readonly sql: Sql) {}

  async byTokenHash(hash: string, now: number): Promise<Admission | undefined> {
    const row = await this.#unrevokedGrants()
      .innerJoin('access_tokens as token', 'token.grant_id', 'grants.id')
      .select(['token.scopes as token_scopes', 'token.expires_at as token_expires_at'])
      .where('token.hash', '=', hash)
      .executeTakeFirst();
    if (!row || (row.token_expires_at ?? Number.POSITIVE_INFINITY) <= now) {
      return undefined;
    }
    const admission = toAdmission(row, now);
    const tokenScopes = splitScopes(row.token_scopes ?? row.scopes);
    return (
      admission && { ...admission, scopes: admission.scopes.filter((s) => tokenScopes.includes(s)) }
    );
  }

  async byGrantId(id: string, now: number): Promise<Admission | undefined> {
    const row = await this.#unrevokedGrants().where('grants.id', '=', id).executeTakeFirst();
    return row && toAdmission(row, now);
  }

  /** The active principal that an account is bound to in a context. */
  async principalOf(accountId: string, contextId: string): Promise<string | undefined> {
    const row = await this.sql
      .selectFrom('principals')
      .select('id')
      .where('account_id', '=', accountId)
      .where('context_id', '=', contextId)
      .where('status', '=', 'active')
      .executeTakeFirst();
    return row?.id;
  }

  /** Undefined unless the principal is active. */
  async standingOf(
    contextId: string,
    principal: string,
  ): Promise<{ isAdmin: boolean } | undefined> {
    const row = await this.sql
      .selectFrom('principals')
      .select('is_admin')
      .where('context_id', '=', contextId)
      .where('id', '=', principal)
      .where('status', '=', 'active')
      .executeTakeFirst();
    return row && { isAdmin: row.is_admin === 1 };
  }

  /** The active people who hold a controller's powers: the controller, or its admins. */
  stewardsOf(
    context: Context,
  ): Promise<{ id: string; isFounder: Flag; accountId: string | null; subject: string | null }[]> {
    return this.sql
      .selectFrom('principals')
      .leftJoin('provider_subjects as link', (join) =>
        join
          .onRef('link.context_id', '=', 'principals.context_id')
          .onRef('link.principal', '=', 'principals.id'),
      )
      .select([
        'id',
        'is_founder as isFounder',
        'account_id as accountId',
        'subject_hash as subject',
      ])
      .where('principals.context_id', '=', context.id)
      .where('status', '=', 'active')
      .where('id', 'like', 'human:%')
      .where((eb) => eb('is_admin', '=', 1).or('id', '=', context.controller))
      .orderBy('id')
      .execute();
  }

  async mayActFor(contextId: string, agent: string, human: string): Promise<boolean> {
    const row = await this.sql
      .selectFrom('delegations')
      .select('agent')
      .where((eb) => eb.and({ context_id: contextId, agent, human }))
      .executeTakeFirst();
    return row !== undefined && (await this.standingOf(contextId, human)) !== undefined;
  }

  /** A principal's entries on the access list, by partition. */
  async accessOf(contextId: string, principal: string): Promise<Map<string, Right[]>> {
    const rows = await this.sql
      .selectFrom('partition_access')
      .select(['partition', 'rights'])
      .where('context_id', '=', contextId)
      .where('principal', '=', principal)
      .execute();
    return new Map(rows.map(({ partition, rights }) => [partition, splitRights(rights)]));
  }

  #unrevokedGrants() {
    return this.sql
      .selectFrom('grants')
      .innerJoin('contexts', 'contexts.id', 'grants.context_id')
      .innerJoin('principals', (join) =>
        join
          .onRef('principals.context_id', '=', 'grants.context_id')
          .onRef('principals.id', '=', 'grants.principal'),
      )
      .selectAll('grants')
      .select(['handle', 'contexts.kind as context_kind', 'controller', 'custody'])
      .select(['features', 'last_change', 'epoch', 'key_generation', 'is_locked', 'is_admin'])
      .where('principals.status', '=', 'active')
      .where('contexts.suspended_at', 'is', null)
      .where('grants.revoked_at', 'is', null);
  }
}

type AdmissionRow = Parameters<typeof toGrant>[0] &
  Omit<Parameters<typeof toContext>[0], 'id' | 'kind'> & {
    context_kind: Context['kind'];
    is_admin: Flag;
  };

function toAdmission(row: AdmissionRow, now: number): Admission | undefined {
  const grant = toGrant(row);
  if (hasExpired(grant, now)) {
    return undefined;
  }
  const context = toContext({ ...row, id: row.context_id, kind: row.context_kind });
  return { context, grant, scopes: grant.scopes, isAdmin: row.is_admin === 1 };
}
