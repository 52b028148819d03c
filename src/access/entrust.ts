// Under `user` custody a secret opens the context only if a request that held the keys sealed a
// copy to it. Under `host` custody these do nothing.
import { Opener } from '../keys/opener.ts';
import { hashSecret } from '../keys/random.ts';
import { HEALTH_NAMESPACE, profileScope } from '../pcp/scopes.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant } from '../store/context/grants.ts';
import type { NewSlot } from '../store/keys/slots.ts';
import { hasUserKeys } from './custody.ts';
import type { Call } from './operation.ts';

const HEALTH_SCOPES = [
  profileScope(HEALTH_NAMESPACE, 'read'),
  profileScope(HEALTH_NAMESPACE, 'write'),
];

/** Call it inside the commit that stores the secret's hash. */
export async function entrust(
  { caller }: Call,
  records: ContextRecords,
  secret: string,
  slot: Omit<NewSlot, 'publicKey'>,
): Promise<void> {
  if (hasUserKeys(caller.context)) {
    const { publicKey } = Opener.of(caller.context.id, secret);
    await records.keys.slots.add({ ...slot, publicKey }, caller.keys.all());
  }
}

export function entrustToGrant(
  call: Call,
  records: ContextRecords,
  grant: Grant,
  {
    secret,
    is,
    expiresAt,
  }: { secret: string; is: 'access_token' | 'credential'; expiresAt?: number },
): Promise<void> {
  return entrust(call, records, secret, {
    kind: 'grant',
    principal: grant.principal,
    grantId: grant.id,
    hasHealth: needsHealthKey(grant),
    anchor: { [is]: hashSecret(secret) },
    expiresAt,
  });
}

/** After a change of scopes: the grant's copies gain or lose the health key. */
export async function followScopes(
  { caller }: Call,
  { keys }: ContextRecords,
  grant: Grant,
): Promise<void> {
  const hasHealth = needsHealthKey(grant);
  for (const slot of await keys.slots.find({ kind: 'grant', grant_id: grant.id })) {
    if (slot.hasHealth !== hasHealth) {
      await keys.slots.rewrap({ ...slot, hasHealth }, caller.keys.all());
    }
  }
}

function needsHealthKey({ kind, scopes }: Grant): boolean {
  return kind === 'management' || scopes.some((scope) => HEALTH_SCOPES.includes(scope));
}
