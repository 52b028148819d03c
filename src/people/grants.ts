import { z } from 'zod';
import { type Caller, isController } from '../access/caller.ts';
import { type Call, defineOperation, inPerson } from '../access/operation.ts';
import { connectionScopes } from '../pcp/connections.ts';
import { PcpError } from '../pcp/errors.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { objectIdSchema } from '../pcp/names.ts';
import { missingBase, profileScope, standardScopes } from '../pcp/scopes.ts';
import { toUtc, toUtcIfSet } from '../pcp/time.ts';
import { DEFAULT_TOOLSET, toolsetSchema } from '../pcp/toolsets.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { endOf, type Grant, hasExpired, type NewGrant } from '../store/context/grants.ts';
import { grantedPartitionSchema, mayKnowOf, settleLimits } from './grant-limits.ts';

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

/** Whether a person made it by name, and was shown its secret. */
export function isToken({ kind }: Pick<Grant, 'kind'>): boolean {
  return kind === 'token' || kind === 'management';
}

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

/** Every scope that means something in this context. */
export async function grantableScopes(call: Call, records: ContextRecords): Promise<string[]> {
  const extensions = await records.profiles.extensions();
  const extensionScopes = extensions
    .filter((extension) => extension.enabled)
    .flatMap(({ namespace }) => [
      profileScope(namespace, 'read'),
      profileScope(namespace, 'write'),
    ]);
  const connections = (await records.connections.ids()).filter(({ enabled }) => enabled);
  return [
    ...standardScopes(call.caller.context.kind),
    ...extensionScopes,
    ...connections.flatMap(({ id }) => connectionScopes(id)),
  ];
}

/** Records a grant, by default for the calling person, inside an operation's commit. */
export async function addGrant(
  call: Call,
  records: ContextRecords,
  request: Pick<NewGrant, 'kind' | 'clientId' | 'clientName' | 'scopes' | 'expiresAt'> &
    Partial<NewGrant>,
): Promise<Grant> {
  checkScopes(request.scopes, await grantableScopes(call, records));
  const limits = {
    partitions: request.partitions ?? null,
    needsReview: request.needsReview ?? false,
  };
  await settleLimits(call, records, limits);
  const grant = await records.grants.create({
    ...request,
    ...limits,
    toolset: request.toolset ?? DEFAULT_TOOLSET,
    refreshGrace: request.refreshGrace ?? false,
    principal: request.principal ?? call.caller.principal,
  });
  call.trail.object(grant.id);
  return grant;
}

export function checkScopes(scopes: readonly string[], grantable: readonly string[]): void {
  const violations = scopes.flatMap((scope) => {
    if (!grantable.includes(scope)) {
      return [`${scope} is no scope of this context; choose from ${grantable.join(' ')}`];
    }
    const base = missingBase(scope, scopes);
    return base ? [`${scope} gives nothing without ${base}; add that too`] : [];
  });
  if (violations.length > 0) {
    throw invalidInput(violations);
  }
}

export function mayManage(caller: Caller, grant: Grant): boolean {
  return isController(caller) || [grant.principal, grant.onBehalfOf].includes(caller.principal);
}

export async function managedGrant(
  call: Call,
  records: ContextRecords,
  id: string,
): Promise<Grant> {
  const grant = await records.grants.byId(id);
  if (!grant || !mayManage(call.caller, grant)) {
    throw new PcpError('not_found', 'no grant has that id');
  }
  call.trail.object(grant.id);
  return grant;
}

export const listGrants = defineOperation({
  action: 'grant.list',
  input: z.object({ include_ended: z.boolean().default(false) }),
  output: z.object({ grants: z.array(grantViewSchema) }),
  admit: inPerson,
  worksLocked: true,
  categories: ['grant'],
  async run(call, input) {
    const grants = (await call.records.grants.all())
      .filter((grant) => mayManage(call.caller, grant))
      .map((grant) => viewGrant(grant, call))
      .filter((grant) => input.include_ended || grant.status === 'active');
    call.trail.count({ returned: grants.length });
    return { grants };
  },
});

export const revokeGrant = defineOperation({
  action: 'grant.revoke',
  input: z.object({ id: objectIdSchema }),
  output: grantViewSchema,
  admit: inPerson,
  endsKeyCopies: true,
  worksLocked: true,
  categories: ['grant'],
  run(call, { id }) {
    return call.commit(async (records) => {
      const grant = await managedGrant(call, records, id);
      if (grant.revokedAt === null) {
        await records.grants.revoke(grant);
      }
      return viewGrant({ ...grant, revokedAt: call.now }, call);
    });
  },
});
