import {
  ADMIN_ROLE,
  type ContextDescriptor,
  type DescribedPrincipal,
} from '../../pcp/context-descriptor.ts';
import { PCP_VERSION } from '../../pcp/names.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';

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
