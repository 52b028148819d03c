import { z } from 'zod';
import { type Caller, hasRight, isController } from '../../access/caller.ts';
import type { Call } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { RIGHTS, rightSchema } from '../../pcp/rights.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Partition } from '../../store/context/partitions.ts';

/** A partition as one caller has it. */
export const partitionViewSchema = z.object({
  name: z.string(),
  label: z.string().optional(),
  description: z.string().optional(),
  access: z.array(rightSchema),
  review_required: z.boolean(),
});

export type PartitionView = z.infer<typeof partitionViewSchema>;

export function viewPartition(
  caller: Caller,
  { name, label, description }: Partition,
): PartitionView {
  // A client that may only hand pages in learns nothing of what the bucket is about.
  const details =
    hasRight(caller, name, 'read') || mayManageAll(caller) ? { label, description } : {};
  return withoutAbsent({
    name,
    ...details,
    access: RIGHTS.filter((right) => hasRight(caller, name, right)),
    review_required: hasRight(caller, name, 'propose') && !hasRight(caller, name, 'write'),
  });
}

/** The partitions on which the caller has a right. No other exists for it (PCP §5.3). */
export async function partitionsOf({ caller, records }: Call): Promise<Partition[]> {
  return (await records.partitions.all()).filter(({ name }) => caller.rights.has(name));
}

/** A controller manages every bucket, but reads only those on whose access list they stand. */
export function mayManageAll(caller: Caller): boolean {
  return isController(caller) && !caller.grant;
}

export function mayManageBucket(caller: Caller, { owner }: Partition): boolean {
  return mayManageAll(caller) || (owner === caller.principal && !caller.grant);
}

export async function requireManaged(
  { caller, trail }: Call,
  records: ContextRecords,
  name: string,
): Promise<Partition> {
  const partition = (await records.partitions.all()).find((other) => other.name === name);
  if (partition && mayManageBucket(caller, partition)) {
    trail.partition(name);
    return partition;
  }
  throw partition && caller.rights.has(name)
    ? new PcpError('forbidden', "only a bucket's owner or the context's controller can do this")
    : new PcpError('not_found', 'no bucket has that name; list the buckets');
}
