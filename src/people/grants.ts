import { z } from 'zod';
import { type Caller, isController } from '../access/caller.ts';
import { type Call, defineOperation, inPerson } from '../access/operation.ts';
import { connectionScopes } from '../pcp/connections.ts';
import { PcpError } from '../pcp/errors.ts';
import { objectIdSchema } from '../pcp/names.ts';
import { missingBase, profileScope, standardScopes } from '../pcp/scopes.ts';
import { DEFAULT_TOOLSET } from '../pcp/toolsets.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant, NewGrant } from '../store/context/grants.ts';
import { settleLimits } from './grant-limits.ts';
import { grantViewSchema, viewGrant } from './grant-view.ts';

/** Whether a person made it by name, and was shown its secret. */
export function isToken({ kind }: Pick<Grant, 'kind'>): boolean {
  return kind === 'token' || kind === 'management';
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

export function mayManageGrant(caller: Caller, grant: Grant): boolean {
  return isController(caller) || [grant.principal, grant.onBehalfOf].includes(caller.principal);
}

export async function managedGrant(
  call: Call,
  records: ContextRecords,
  id: string,
): Promise<Grant> {
  const grant = await records.grants.byId(id);
  if (!grant || !mayManageGrant(call.caller, grant)) {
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
      .filter((grant) => mayManageGrant(call.caller, grant))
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

/** Returns how many it ended. */
export async function revokeGrants(
  call: Call,
  records: ContextRecords,
  isAffected: (grant: Grant) => boolean,
): Promise<number> {
  const grants = (await records.grants.all()).filter(
    (grant) => grant.revokedAt === null && isAffected(grant),
  );
  for (const grant of grants) {
    await records.grants.revoke(grant);
    call.trail.category('grant');
    call.trail.object(grant.id);
  }
  return grants.length;
}
