import { z } from 'zod';
import { defineOperation } from '../access/operation.ts';
import { pathSchema } from '../pcp/names.ts';
import { addressKeys, requirePage } from './locate.ts';
import { mayManagePages } from './permissions.ts';
import { commitPages, type MemoryServices, receiptFor, receiptSchema } from './receipt.ts';
import { claimPath, updatePage } from './save.ts';

export const movePage = defineOperation({
  action: 'page_move',
  input: z.object({ ...addressKeys, to: pathSchema.describe('The new path. It must be free.') }),
  output: receiptSchema,
  admit: mayManagePages,
  categories: ['memory', 'ext.page'],
  run(call, { to, ...address }, services: MemoryServices) {
    return commitPages(call, services, async (records) => {
      const page = await requirePage(call, records, address);
      if (page.path === to) {
        return receiptFor(page, 'unchanged');
      }
      // A page may change the case of its own path.
      if (page.path.toLowerCase() !== to.toLowerCase()) {
        await claimPath(records, to);
      }
      return receiptFor(await updatePage(call, records, page, { ...page, path: to }), 'moved');
    });
  },
});
