import { z } from 'zod';
import { type Caller, isController } from '../access/caller.ts';
import type { Call } from '../access/operation.ts';
import { partitionSchema } from '../pcp/names.ts';
import { levelSchema } from '../pcp/rights.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { GrantTerms } from '../store/context/grants.ts';
import { declareFeature } from './features.ts';

export const grantedPartitionSchema = z.object({
  name: partitionSchema,
  level: levelSchema.default('write'),
});

/** Null gives the grant every bucket of its principal, later ones too. */
export const grantedPartitionsSchema = z
  .array(grantedPartitionSchema)
  .max(1000)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'names a bucket twice')
  .nullable();

export function mayKnowOf(caller: Caller, partition: string): boolean {
  return isController(caller) || caller.rights.has(partition);
}

/** Checks the buckets that a grant is narrowed to, and turns review on where its limits need it. */
export async function settleLimits(
  call: Call,
  records: ContextRecords,
  { partitions, needsReview }: Pick<GrantTerms, 'partitions' | 'needsReview'>,
): Promise<void> {
  const { caller } = call;
  if (partitions) {
    const known = (await records.partitions.all())
      .map(({ name }) => name)
      .filter((name) => mayKnowOf(caller, name));
    for (const { name } of partitions) {
      if (!known.includes(name)) {
        throw invalidInput([`no bucket is named ${name}; choose from ${known.join(', ')}`]);
      }
      call.trail.partition(name);
    }
  }
  if (needsReview || partitions?.some(({ level }) => level === 'propose')) {
    await declareFeature(call, records, 'review');
  }
}
