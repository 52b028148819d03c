import { z } from 'zod';
import type { Call } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { objectIdSchema, partitionSchema, pathSchema } from '../../pcp/names.ts';
import { isApproved, partitionOf } from '../../pcp/page-summary.ts';
import { auditMember, memberIdSchema } from '../../people/members/roll.ts';
import type { Page } from '../../store/context/page-sealing.ts';

export const leaverSchema = z.strictObject({
  id: memberIdSchema,
  paths: z.array(pathSchema).min(1).max(500).optional(),
  ids: z.array(objectIdSchema).min(1).max(500).optional(),
  partition: partitionSchema.optional(),
});

/** PCP §9.2.4: the pages that the controller names, or else those that the member created. */
export async function selectForLeaver(
  call: Call,
  { id, paths, ids, partition }: z.infer<typeof leaverSchema>,
): Promise<(page: Page) => boolean> {
  const { principals, partitions, pages } = call.records;
  if (!(await principals.all()).some((member) => member.id === id)) {
    throw new PcpError('not_found', 'no member has that id; list the members');
  }
  auditMember(call, id);
  if (partition && !(await partitions.all()).some(({ name }) => name === partition)) {
    throw new PcpError('not_found', 'no bucket has that name; list the buckets');
  }
  const named = await Promise.all([
    ...(paths ?? []).map((path) => pages.byPath(path)),
    ...(ids ?? []).map((pageId) => pages.byId(pageId)),
  ]);
  if (named.includes(undefined)) {
    throw new PcpError('not_found', 'one of the paths or ids names no page');
  }

  const keys = new Set(named.map((page) => page?.key));
  return ({ key, frontmatter }) => {
    const { source } = frontmatter;
    const isChosen =
      keys.size > 0 || partition
        ? keys.has(key) || partitionOf(frontmatter) === partition
        : source?.principal === id || source?.on_behalf_of === id;
    return isChosen && isApproved(frontmatter);
  };
}
