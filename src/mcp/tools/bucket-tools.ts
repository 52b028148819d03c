import { isDescribed, partitionItem } from '../../pcp/framing.ts';
import { createBucket } from '../../people/buckets/create.ts';
import { listPartitions } from '../../people/buckets/list.ts';
import { CHANGES, defineTool, READS } from '../tool.ts';

export const partitionListTool = defineTool({
  title: 'List partitions',
  description:
    'Call this before saving, to choose where a page belongs, or to limit a search. It lists the ' +
    'partitions (the user calls them buckets) that you can use, and your rights in each. Put a ' +
    'name in frontmatter.partition to write there.',
  hints: READS,
  operation: listPartitions,
  present: ({ partitions }) => ({
    facts: { returned: partitions.length },
    stored: partitions.some(isDescribed) ? partitions.map(partitionItem) : [],
  }),
});

export const bucketCreateTool = defineTool({
  title: 'Create bucket',
  description:
    'Call this only when the user asks for a new bucket: a partition of their memory that can be ' +
    'given to assistants and people separately. Use the name that it returns as ' +
    'frontmatter.partition.',
  hints: CHANGES,
  operation: createBucket,
});
