import { z } from 'zod';
import type { Call } from '../access/operation.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { toUtc, toUtcIfSet } from '../pcp/time.ts';
import { toolsetSchema } from '../pcp/toolsets.ts';
import { endOf, type Grant, hasExpired } from '../store/context/grants.ts';
import { grantedPartitionSchema, mayKnowOf } from './grant-limits.ts';

export const grantViewSchema = z.object({
  id: z.string(),
  kind: z.enum(['oauth', 'token', 'stdio', 'management']),
  client: z.object({ id: z.string(), name: z.string() }),
  principal: z.string(),
  scopes: z.array(z.string()),
  toolset: toolsetSchema,
  refresh_grace: z.boolean(),
  /** Absent where it has every bucket of its principal. */
  partitions: z.array(grantedPartitionSchema).optional(),
  needs_review: z.boolean(),
  on_behalf_of: z.string().optional(),
  status: z.enum(['active', 'expired', 'revoked']),
  created: z.string(),
  last_used: z.string().optional(),
  expires: z.string().optional(),
  /** When a token ends unless it is used, if that comes before any date of its own. */
  idle_until: z.string().optional(),
});

export type GrantView = z.infer<typeof grantViewSchema>;

export function statusOf(grant: Grant, now: number): GrantView['status'] {
  if (grant.revokedAt !== null) {
    return 'revoked';
  }
  return hasExpired(grant, now) ? 'expired' : 'active';
}

export function viewGrant(grant: Grant, { caller, now }: Pick<Call, 'caller' | 'now'>): GrantView {
  const idleUntil = endOf(grant) === grant.expiresAt ? null : endOf(grant);
  return withoutAbsent({
    id: grant.id,
    kind: grant.kind,
    client: { id: grant.clientId, name: grant.clientName },
    principal: grant.principal,
    scopes: grant.scopes,
    toolset: grant.toolset,
    refresh_grace: grant.refreshGrace,
    // The controller may have given it a bucket that this member must not know of.
    partitions: grant.partitions?.filter(({ name }) => mayKnowOf(caller, name)),
    needs_review: grant.needsReview,
    on_behalf_of: grant.onBehalfOf,
    status: statusOf(grant, now),
    created: toUtc(grant.createdAt),
    last_used: toUtcIfSet(grant.lastUsedAt),
    expires: toUtcIfSet(grant.expiresAt),
    idle_until: toUtcIfSet(idleUntil),
  });
}
