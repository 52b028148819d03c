import { ADMIN_ROLE, type ContextDescriptor } from '../../pcp/context-descriptor.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { FilesIndex } from '../../pcp/files-extension.ts';
import { type Feature, isHuman } from '../../pcp/names.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Renaming } from '../../store/context/takeover.ts';
import type { Archive } from '../archive/open-archive.ts';

/** PCP §8.7.2 item 3: the archive's controller, or a person who acts for an organization that is. */
export function stewardOf({ descriptor, manifest }: Archive, chosen?: string): string {
  const { controller, principals } = descriptor;
  const people = principals.filter(
    ({ id, status }) =>
      isHuman(id) && status === 'active' && (id === controller || !isHuman(controller)),
  );
  const admins = people.filter(({ roles }) => roles?.includes(ADMIN_ROLE));
  const candidates = (admins.length > 0 ? admins : people).map(({ id }) => id);
  const steward = chosen ?? candidates.find((id) => id === manifest.requested_by) ?? candidates[0];
  if (steward === undefined || !candidates.includes(steward)) {
    const problem =
      candidates.length > 0
        ? `whoever restores this archive becomes one of: ${candidates.slice(0, 10).join(', ')}`
        : 'the archive names no active person who could control it; holdall import adds its pages';
    throw new PcpError('invalid_input', problem);
  }
  return steward;
}

/** Everybody but the requester is unbound, and so cannot sign in until they are invited. */
export async function restorePeople(
  records: ContextRecords,
  { descriptor, manifest }: Archive,
  buckets: FilesIndex['buckets'],
  renaming: Renaming,
): Promise<void> {
  const { kind, controller, principals } = descriptor;
  const { takeover } = records;
  await takeover.clear(renaming);
  const features = featuresOf(descriptor, manifest.context.features);
  await takeover.setOutline({ kind, controller, features });

  const [requester] = await records.principals.all();
  for (const { id, status, display_name, roles = [] } of principals) {
    const isRequester = id === renaming.to;
    await records.principals.save({
      id,
      status,
      displayName: display_name ?? null,
      isAdmin: !isHuman(controller) && isHuman(id) && (isRequester || roles.includes(ADMIN_ROLE)),
      accountId: isRequester ? (requester?.accountId ?? null) : null,
    });
  }
  for (const { id: agent, acts_for = [] } of principals) {
    for (const human of acts_for) {
      await records.principals.addDelegation({ agent, human });
    }
  }

  for (const { name, description, access } of descriptor.partitions) {
    const { label, owner = null } = buckets.find((bucket) => bucket.name === name) ?? {};
    await records.partitions.save({ name, owner, label, description });
    for (const entry of access) {
      await records.partitions.setAccess({ ...entry, partition: name });
    }
  }
}

/** Both lists are optional, and an access list that did not count would open `default` to all. */
function featuresOf(descriptor: ContextDescriptor, inManifest: Feature[] = []): Feature[] {
  const declared = descriptor.features ?? inManifest;
  const hasAccessLists = descriptor.partitions.some(({ access }) => access.length > 0);
  return hasAccessLists ? [...new Set<Feature>([...declared, 'partitions'])] : declared;
}
