import { z } from 'zod';
import { defineOperation, inPerson } from '../../access/operation.ts';
import { MAX_PATH_LENGTH, partitionSchema } from '../../pcp/names.ts';
import { partitionOf } from '../../pcp/page-summary.ts';
import type { MemoryServices } from '../commit.ts';
import { checkMayWriteIn } from '../permissions.ts';
import { inPartition, updatePage } from '../save.ts';
import { batchKeys, changeBatch, tallySchema } from './batches.ts';

/** Moves the pages whose path starts with a prefix to a partition. Their paths stay. */
export const movePagesUnder = defineOperation({
  action: 'memory.move_many',
  input: z.object({
    prefix: z.string().min(1).max(MAX_PATH_LENGTH),
    partition: partitionSchema,
    ...batchKeys,
  }),
  output: tallySchema,
  admit: inPerson,
  categories: ['memory'],
  run(call, { prefix, partition, ...position }, services: MemoryServices) {
    checkMayWriteIn(call.caller, partition);
    return changeBatch(call, services, position, {
      walk: {},
      isMeant: (page) =>
        page.path.startsWith(prefix) && partitionOf(page.frontmatter) !== partition,
      async apply(records, page) {
        await updatePage(call, records, page, inPartition(page, partition));
        return true;
      },
      countsAs: 'written',
    });
  },
});
