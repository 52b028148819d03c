import { DEFAULT_PARTITION } from '../pcp/names.ts';
import { LEVEL_RIGHTS, RIGHTS, type Right, ROLE_RIGHTS } from '../pcp/rights.ts';
import type { Grant } from '../store/context/grants.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import type { Caller, Scopes } from './caller.ts';

type AccessList = ReadonlyMap<string, readonly Right[]>;

const SCOPES_OF_RIGHT: Record<Right, readonly string[]> = {
  read: ['memory:read'],
  propose: ['memory:propose'],
  write: ['memory:write'],
  review: ['memory:read', 'memory:review'],
};

/** Without the partitions feature everyone may use `default`, and the controller reviews. */
export async function accessListOf(
  host: HostRecords,
  context: Context,
  principal: string,
): Promise<AccessList> {
  if (context.features.includes('partitions')) {
    return host.admissions.accessOf(context.id, principal);
  }
  const role = principal === context.controller ? 'reviewer' : 'editor';
  return new Map([[DEFAULT_PARTITION, ROLE_RIGHTS[role]]]);
}

const FOR_EDITORS = /^(profile\.(?!core:|team:).+:read|conn\..+)$/;

/**
 * A member can grant themselves any scope, so scopes alone would give everyone in a shared context
 * its profile extensions and its connections. Those are for whoever may change the profile.
 */
export function effectiveScopes(
  {
    context,
    principal,
    isAdmin,
    scopes,
  }: Pick<Caller, 'context' | 'principal' | 'isAdmin' | 'scopes'>,
  accessLists: readonly AccessList[],
): Scopes {
  const isEditor = accessLists.every((list) => list.get(DEFAULT_PARTITION)?.includes('write'));
  if (context.kind === 'personal' || isAdmin || principal === context.controller || isEditor) {
    return scopes;
  }
  return { ...scopes, has: (scope) => scopes.has(scope) && !FOR_EDITORS.test(scope) };
}

/** Whether the caller was granted this scope, and `effectiveScopes` has taken it away. */
export function isWithheld({ scopes }: Caller, scope: string): boolean {
  return !scopes.has(scope) && scopes.some((granted) => granted === scope);
}

/**
 * A right counts only where everything that has a say allows it: each access list (an agent's and
 * its human's, PCP §7.4), the scopes (§7.3) and the grant's own limits.
 */
export function effectiveRights(
  context: Context,
  accessLists: readonly AccessList[],
  scopes: Scopes,
  grant?: Grant,
): Caller['rights'] {
  const possible = RIGHTS.filter(
    (right) =>
      SCOPES_OF_RIGHT[right].every((scope) => scopes.has(scope)) &&
      (right !== 'review' || context.features.includes('review')) &&
      (!grant?.needsReview || LEVEL_RIGHTS.propose.includes(right)),
  );
  const limits = grant?.partitions
    ? [
        ...accessLists,
        new Map(grant.partitions.map(({ name, level }) => [name, LEVEL_RIGHTS[level]])),
      ]
    : accessLists;

  const rights = new Map<string, Set<Right>>();
  for (const name of [...(accessLists[0]?.keys() ?? [])].sort()) {
    const held = possible.filter((right) =>
      limits.every((list) => list.get(name)?.includes(right)),
    );
    if (held.length > 0) {
      rights.set(name, new Set(held));
    }
  }
  return rights;
}
