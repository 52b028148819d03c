import { z } from 'zod';
import { defineOperation } from '../access/operation.ts';
import { partitionSchema, pathSchema } from '../pcp/names.ts';
import { partitionOf } from '../pcp/page-summary.ts';
import { invalidInput } from '../pcp/validation.ts';
import { commitPages, type MemoryServices } from './commit.ts';
import { addressKeys, requirePage } from './locate.ts';
import { mayManagePages } from './permissions.ts';
import { receiptFor, receiptSchema } from './receipt.ts';
import { renamed } from './renamed.ts';
import { claimPath, inPartition, updatePage } from './save.ts';

export const movePage = defineOperation({
  action: 'page_move',
  input: z.object({
    ...addressKeys,
    to: pathSchema.optional().describe('The new path. It must be free.'),
    partition: partitionSchema.optional().describe('The partition to move it to.'),
  }),
  output: receiptSchema,
  admit: mayManagePages,
  categories: ['memory', 'ext.page'],
  run(call, { to: newPath, partition, ...address }, services: MemoryServices) {
    if (newPath === undefined && partition === undefined) {
      throw invalidInput(['give to, partition or both']);
    }
    return commitPages(call, services, async (records) => {
      const page = await requirePage(call, records, address);
      const to = newPath ?? page.path;
      const leaves = partition !== undefined && partition !== partitionOf(page.frontmatter);
      if (page.path === to && !leaves) {
        return receiptFor(page, 'unchanged');
      }
      // A page may change the case of its own path.
      if (page.path.toLowerCase() !== to.toLowerCase()) {
        await claimPath(records, to);
      }
      const moved = leaves ? inPartition(page, partition) : page;
      const draft = page.path === to ? moved : renamed(moved, to);
      return receiptFor(await updatePage(call, records, page, draft), 'moved');
    });
  },
});
