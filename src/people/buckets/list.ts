import { z } from 'zod';
import { defineOperation, inPerson, withFeature, withScopes } from '../../access/operation.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { rightSchema } from '../../pcp/rights.ts';
import { mayManageBucket, partitionsOf, partitionViewSchema, viewPartition } from './views.ts';

export const listPartitions = defineOperation({
  action: 'partition_list',
  input: z.object({}),
  output: z.object({ partitions: z.array(partitionViewSchema) }),
  admit: withFeature('partitions', withScopes('memory:read')),
  worksLocked: true,
  categories: ['partition'],
  async run(call) {
    const partitions = await partitionsOf(call);
    call.trail.count({ returned: partitions.length });
    return { partitions: partitions.map((partition) => viewPartition(call.caller, partition)) };
  },
});

const bucketSchema = partitionViewSchema.extend({
  owner: z.string().optional(),
  /** Those that the caller can read. */
  pages: z.int(),
  /** For whoever manages the bucket. */
  members: z.array(z.object({ principal: z.string(), rights: z.array(rightSchema) })).optional(),
});

export type Bucket = z.infer<typeof bucketSchema>;

export const listBuckets = defineOperation({
  action: 'partition.list',
  input: z.object({}),
  output: z.object({ buckets: z.array(bucketSchema) }),
  admit: inPerson,
  categories: ['partition'],
  async run({ caller, records, trail }) {
    const access = await records.partitions.access();
    const counts = await records.pages.countByPartition();
    const buckets = (await records.partitions.all())
      .filter(
        (partition) => caller.rights.has(partition.name) || mayManageBucket(caller, partition),
      )
      .map((partition) => {
        const members = access
          .filter((entry) => entry.partition === partition.name)
          .map(({ principal, rights }) => ({ principal, rights }))
          .sort((a, b) => (a.principal < b.principal ? -1 : 1));
        return withoutAbsent({
          ...viewPartition(caller, partition),
          owner: partition.owner,
          pages: counts.get(partition.name) ?? 0,
          members: mayManageBucket(caller, partition) ? members : undefined,
        });
      });
    trail.count({ returned: buckets.length });
    return { buckets };
  },
});
