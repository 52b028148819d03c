import { isDeepStrictEqual } from 'node:util';
import {
  ADMIN_ROLE,
  type ContextDescriptor,
  DESCRIPTOR_PATH,
  type DescribedPrincipal,
} from '../../pcp/context-descriptor.ts';
import { isExtensionKey } from '../../pcp/frontmatter.ts';
import { DEFAULT_PARTITION, PCP_VERSION } from '../../pcp/names.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { type Draft, type Entry, jsonEntry } from './draft.ts';
import { readKept } from './kept.ts';

/** The whole context as it is now, whoever asks. The same state gives the same JSON text. */
export async function describeContext(records: ContextRecords): Promise<ContextDescriptor> {
  const { kind, controller, features } = await records.control.outline();
  const delegations = await records.principals.delegations();
  const access = features.includes('partitions') ? await records.partitions.access() : [];

  const principals = (await records.principals.all()).map(
    ({ id, displayName, isAdmin, status }) => {
      const humans = delegations.filter(({ agent }) => agent === id).map(({ human }) => human);
      return {
        id,
        ...(displayName !== null && { display_name: displayName }),
        ...(isAdmin && { roles: [ADMIN_ROLE] }),
        status,
        ...(humans.length > 0 && { acts_for: humans.sort() }),
      };
    },
  );
  const partitions = (await records.partitions.all()).map(({ name, description }) => ({
    name,
    ...(description !== undefined && { description }),
    access: access
      .filter(({ partition }) => partition === name)
      .map(({ principal, rights }) => ({ principal, rights }))
      .sort((a, b) => (a.principal < b.principal ? -1 : 1)),
  }));
  return {
    pcp_version: PCP_VERSION,
    kind,
    controller,
    features,
    principals: including(principals, [controller], controller),
    partitions,
  };
}

/** Comes after the other files, since it must list whatever they name. */
export async function descriptorEntry(draft: Draft, live: ContextDescriptor): Promise<Entry> {
  if (!draft.isFull) {
    return jsonEntry(DESCRIPTOR_PATH, completed(draft, narrowed(draft, live)));
  }
  const kept = await readKept(draft, DESCRIPTOR_PATH);
  if (!kept) {
    return jsonEntry(DESCRIPTOR_PATH, completed(draft, live));
  }
  const restored: ContextDescriptor = JSON.parse(kept.text);
  if (isDeepStrictEqual(kept.details.live, live) && listsAllNamed(draft, restored)) {
    return { path: DESCRIPTOR_PATH, content: kept.bytes };
  }
  const foreign = Object.entries(restored).filter(([key]) => isExtensionKey(key));
  return jsonEntry(DESCRIPTOR_PATH, { ...completed(draft, live), ...Object.fromEntries(foreign) });
}

/** A partial archive names only whom and what its files do, and no access list. */
function narrowed({ named }: Draft, live: ContextDescriptor): ContextDescriptor {
  return {
    ...live,
    principals: live.principals
      .filter(({ id }) => id === live.controller || named.principals.has(id))
      .map(({ id, status }) => ({ id, status })),
    partitions: [{ name: DEFAULT_PARTITION, access: [] }],
  };
}

/** A version or a rejected page may name a partition that has been removed since. */
function completed({ named }: Draft, descriptor: ContextDescriptor): ContextDescriptor {
  const { principals, partitions, controller } = descriptor;
  const unlisted = [...named.partitions]
    .filter((name) => !partitions.some((partition) => partition.name === name))
    .map((name) => ({ name, access: [] }));
  return {
    ...descriptor,
    principals: including(principals, named.principals, controller),
    partitions: [...partitions, ...unlisted].sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}

function listsAllNamed(draft: Draft, descriptor: ContextDescriptor): boolean {
  const { principals, partitions } = completed(draft, descriptor);
  return (
    principals.length === descriptor.principals.length &&
    partitions.length === descriptor.partitions.length
  );
}

/** Adds those who are named without being members: the server's services, and people of the past. */
function including(
  listed: readonly DescribedPrincipal[],
  named: Iterable<string>,
  controller: string,
): DescribedPrincipal[] {
  const known = new Set(listed.map(({ id }) => id));
  const others = [...named]
    .filter((id) => !known.has(id))
    .map((id): DescribedPrincipal => {
      const isActive = id === controller || id.startsWith('service:');
      return { id, status: isActive ? 'active' : 'removed' };
    });
  return [...listed, ...others].sort((a, b) => (a.id < b.id ? -1 : 1));
}
