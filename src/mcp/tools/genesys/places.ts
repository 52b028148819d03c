import { hasRight } from '../../../access/caller.ts';
import type { Call } from '../../../access/operation.ts';
import { homePartition } from '../../../memory/permissions.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { DEFAULT_PARTITION } from '../../../pcp/names.ts';
import { addBucket, createBucket } from '../../../people/buckets/create.ts';
import type { ContextRecords } from '../../../store/context/context-records.ts';

/** The buckets in the caller's view that its principal made, and that nobody else can use. */
export async function privateBuckets({ caller }: Call, records: ContextRecords): Promise<string[]> {
  const person = caller.onBehalfOf ?? caller.principal;
  const others = (await records.partitions.access()).filter(
    ({ principal }) => principal !== person && principal !== caller.principal,
  );
  return (await records.partitions.all())
    .filter(({ name, owner }) => owner === person && caller.rights.has(name))
    .map(({ name }) => name)
    .filter((name) => !others.some(({ partition }) => partition === name));
}

/** Undefined for a member of a team who has no private bucket yet. */
export async function privatePlace(
  call: Call,
  records: ContextRecords,
): Promise<string | undefined> {
  const { caller } = call;
  if (caller.context.kind !== 'team') {
    return homePartition(caller);
  }
  return (await privateBuckets(call, records)).find((name) => hasRight(caller, name, 'write'));
}

/**
 * Where a private memory goes, and the call that may write there. In a team it never falls back
 * on a shared bucket. Call it in a commit.
 */
export async function ensurePrivatePlace(
  call: Call,
  records: ContextRecords,
): Promise<{ partition: string; writer: Call }> {
  const existing = await privatePlace(call, records);
  if (existing) {
    return { partition: existing, writer: call };
  }
  const { caller } = call;
  const label = `Private memories of ${caller.principal}`.slice(0, 100);
  const made = createBucket.admit(caller) ? undefined : await addBucket(call, records, { label });
  if (!made?.created) {
    throw new PcpError(
      'forbidden',
      'this client has no private bucket in this team; give it one, or use visibility "org"',
    );
  }
  call.trail.category('partition');
  // Rights are worked out when a request begins, so they lack the bucket that it has just made.
  const rights = new Map(caller.rights).set(made.name, new Set(['propose', 'write'] as const));
  const writer: Call = Object.create(call, { caller: { value: { ...caller, rights } } });
  return { partition: made.name, writer };
}

/** An `org_id` is a shared bucket's name, or the team's handle for its default bucket. */
export async function sharedPlace(
  call: Call,
  records: ContextRecords,
  orgId: string | undefined,
): Promise<string> {
  const { context, rights } = call.caller;
  if (context.kind !== 'team') {
    throw new PcpError('unsupported', "this memory is one person's; connect to a team to share");
  }
  const isTeam = orgId === undefined || (orgId === context.handle && !rights.has(orgId));
  const name = isTeam ? DEFAULT_PARTITION : orgId;
  if (!rights.has(name) || (await privateBuckets(call, records)).includes(name)) {
    throw new PcpError(
      'invalid_input',
      "org_id: give the team's handle, or a shared bucket's name",
    );
  }
  return name;
}
