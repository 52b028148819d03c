import type { Call } from '../../access/operation.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Principal } from '../../store/context/principals.ts';
import { revokeGrants } from '../grants.ts';
import { requireReplaceable } from './roll.ts';

/** PCP §9.2.4. Their pages stay, under their name, and their buckets fall to the controller. */
export async function offboard(
  call: Call,
  records: ContextRecords,
  member: Principal,
): Promise<{ revoked_grants: number; kept_buckets: string[] }> {
  const { id } = member;
  const revoked_grants = await revokeGrants(call, records, (grant) =>
    [grant.principal, grant.onBehalfOf].includes(id),
  );
  for (const delegation of await records.principals.delegations()) {
    if (delegation.agent === id || delegation.human === id) {
      await records.principals.removeDelegation(delegation);
    }
  }
  for (const entry of await records.partitions.access()) {
    if (entry.principal === id) {
      await records.partitions.setAccess({ ...entry, rights: [] });
      call.trail.category('partition');
      call.trail.partition(entry.partition);
    }
  }
  const owned = (await records.partitions.all()).filter(({ owner }) => owner === id);
  for (const partition of owned) {
    await records.partitions.save({ ...partition, owner: null });
  }
  if (member.isAdmin) {
    await endOpenOffers(records);
  }
  await records.enrolments.endLinks(id);
  await records.provider.unlink(id);
  await records.keys.slots.remove({ principal: id });
  // Unbinding lets the same person be invited again, under a new id.
  await records.principals.save({ ...member, status: 'removed', isAdmin: false, accountId: null });
  return { revoked_grants, kept_buckets: owned.map(({ name }) => name) };
}

/** Comes before a member is suspended, or stops being an admin. */
export async function stepDown(
  call: Call,
  records: ContextRecords,
  member: Principal,
): Promise<void> {
  await requireReplaceable(call, records, member);
  if (member.isAdmin) {
    await endOpenOffers(records);
  }
}

/** Whoever loses a controller's powers could win them back with a link or an offer that they made. */
export async function endOpenOffers(records: ContextRecords): Promise<void> {
  for (const { id } of await records.principals.all()) {
    await records.enrolments.endLinks(id);
  }
  await records.keys.slots.remove({ kind: 'invitation' });
  const { controller } = await records.control.current();
  await records.control.save({ controller, successor: null, successorOrganization: null });
}
