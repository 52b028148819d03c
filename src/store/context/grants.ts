import type { Selectable } from 'kysely';
import { newId } from '../../keys/random.ts';
import { IDLE_DAYS } from '../../pcp/limits.ts';
import type { Level } from '../../pcp/rights.ts';
import { splitScopes } from '../../pcp/scopes.ts';
import { DAY } from '../../pcp/time.ts';
import type { ToolsetName } from '../../pcp/toolsets.ts';
import type { Sql } from '../database/database.ts';
import { lastsBeyond } from '../database/expiry.ts';
import { KeySlots } from '../keys/slots.ts';
import { toFlag } from '../tables/flag.ts';
import type { Tables } from '../tables.ts';
import type { ContextBinding } from './binding.ts';

export interface GrantedPartition {
  name: string;
  level: Level;
}

/** What a person decides about a grant, and can change later. */
export interface GrantTerms {
  scopes: string[];
  toolset: ToolsetName;
  /** Whether a refresh token that was just rotated may be used again. */
  refreshGrace: boolean;
  /** Where set, the grant has these partitions and never gains another by itself. */
  partitions: GrantedPartition[] | null;
  /** Turns the client's writes into proposals. */
  needsReview: boolean;
}

/** One client's consent to act as one principal in one context (PCP §3.4). */
export interface Grant extends GrantTerms {
  id: string;
  principal: string;
  /** The human for whom an agent acts under this grant (PCP §7.4). */
  onBehalfOf?: string;
  kind: Tables['grants']['kind'];
  /** The OAuth `client_id`, or else the name that the owner gave. */
  clientId: string;
  clientName: string;
  createdAt: number;
  lastUsedAt: number | null;
  expiresAt: number | null;
  revokedAt: number | null;
}

export type NewGrant = Omit<Grant, 'id' | 'createdAt' | 'lastUsedAt' | 'revokedAt'>;

export interface NewAccessToken {
  hash: string;
  /** Without these, the token follows its grant. */
  scopes?: readonly string[];
  expiresAt?: number;
}

export function toGrant(row: Selectable<Tables['grants']>): Grant {
  return {
    id: row.id,
    principal: row.principal,
    onBehalfOf: row.on_behalf_of ?? undefined,
    partitions: row.partitions === null ? null : JSON.parse(row.partitions),
    needsReview: row.needs_review === 1,
    kind: row.kind,
    clientId: row.client_id,
    clientName: row.client_name,
    scopes: splitScopes(row.scopes),
    toolset: row.toolset,
    refreshGrace: row.has_grace === 1,
    createdAt: row.created_at,
    lastUsedAt: row.last_used_at,
    expiresAt: row.expires_at,
    revokedAt: row.revoked_at,
  };
}

function toColumns(terms: GrantTerms) {
  return {
    scopes: terms.scopes.join(' '),
    toolset: terms.toolset,
    has_grace: toFlag(terms.refreshGrace),
    partitions: terms.partitions && JSON.stringify(terms.partitions),
    needs_review: toFlag(terms.needsReview),
  };
}

/** No client can be given it. It marks a management token that is only for the SCIM endpoint. */
export const SCIM_SCOPE = 'member:suspend';

export function isScimToken({ kind, scopes }: Grant): boolean {
  return kind === 'management' && scopes.includes(SCIM_SCOPE);
}

/**
 * When a grant ends unless it is used (PCP §3.4). An OAuth grant's date moves with each refresh. A
 * stdio grant has no secret that could be left lying about, so it does not end. A provider may have
 * nothing to say for months, and must be heard when somebody leaves.
 */
export function endOf(grant: Grant): number | null {
  if (grant.kind === 'oauth' || grant.kind === 'stdio' || isScimToken(grant)) {
    return grant.expiresAt;
  }
  const idleUntil = (grant.lastUsedAt ?? grant.createdAt) + IDLE_DAYS * DAY;
  return Math.min(idleUntil, grant.expiresAt ?? idleUntil);
}

export function hasExpired(grant: Grant, now: number): boolean {
  return (endOf(grant) ?? Number.POSITIVE_INFINITY) <= now;
}

export class GrantRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Oldest first, ended ones included. */
  async all(): Promise<Grant[]> {
    const rows = await this.#select().orderBy('created_at').orderBy('id').execute();
    return rows.map(toGrant);
  }

  async byId(id: string): Promise<Grant | undefined> {
    const row = await this.#select().where('id', '=', id).executeTakeFirst();
    return row && toGrant(row);
  }

  async create(grant: NewGrant): Promise<Grant> {
    const row = await this.sql
      .insertInto('grants')
      .values({
        id: newId('gr'),
        context_id: this.binding.contextId,
        principal: grant.principal,
        on_behalf_of: grant.onBehalfOf ?? null,
        kind: grant.kind,
        client_id: grant.clientId,
        client_name: grant.clientName,
        ...toColumns(grant),
        created_at: this.binding.now,
        expires_at: grant.expiresAt,
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    return toGrant(row);
  }

  async setTerms(grant: Grant, terms: GrantTerms): Promise<void> {
    await this.#update(grant).set(toColumns(terms)).execute();
  }

  /** Never makes a token last longer than it would have. */
  async endAccessTokens(grant: Grant, at: number): Promise<void> {
    await this.sql
      .updateTable('access_tokens')
      .set({ expires_at: at })
      .where('grant_id', '=', grant.id)
      .where(lastsBeyond(at))
      .execute();
    const { contextId, now } = this.binding;
    await new KeySlots(this.sql, contextId, now).endBy({ grant_id: grant.id }, at);
  }

  async addAccessToken(grant: Grant, token: NewAccessToken): Promise<void> {
    await this.sql
      .insertInto('access_tokens')
      .values({
        hash: token.hash,
        grant_id: grant.id,
        scopes: token.scopes?.join(' ') ?? null,
        expires_at: token.expiresAt ?? null,
      })
      .execute();
  }

  /** The row stays, so that the access log can still name the client. */
  async revoke(grant: Grant): Promise<void> {
    await this.#update(grant).set({ revoked_at: this.binding.now }).execute();
    for (const table of ['access_tokens', 'oauth_credentials', 'key_slots'] as const) {
      await this.sql.deleteFrom(table).where('grant_id', '=', grant.id).execute();
    }
  }

  async markUsed(grant: Grant): Promise<void> {
    await this.#update(grant).set({ last_used_at: this.binding.now }).execute();
  }

  #select() {
    return this.sql
      .selectFrom('grants')
      .selectAll()
      .where('context_id', '=', this.binding.contextId);
  }

  #update(grant: Grant) {
    return this.sql
      .updateTable('grants')
      .where('context_id', '=', this.binding.contextId)
      .where('id', '=', grant.id);
  }
}
