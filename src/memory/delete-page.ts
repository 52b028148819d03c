import { z } from 'zod';
import { controllerInPerson, defineOperation, inPerson } from '../access/operation.ts';
import { UNDO_DAYS } from '../pcp/limits.ts';
import { pageSummarySchema, summarize } from '../pcp/page-summary.ts';
import { toUtc } from '../pcp/time.ts';
import { commitPages, type MemoryServices } from './commit.ts';
import { destroyPages } from './destroy.ts';
import { addressKeys, findPage, noSuchPage, requirePage } from './locate.ts';
import { checkMayChange, mayManagePages } from './permissions.ts';
import { receiptFor, receiptSchema } from './receipt.ts';

/** How many deleted pages can be listed. */
export const MOST_DELETED = 10_000;

export const deletePage = defineOperation({
  action: 'page_delete',
  input: z.object(addressKeys),
  output: receiptSchema,
  admit: mayManagePages,
  categories: ['memory', 'ext.page'],
  run(call, address, services: MemoryServices) {
    return commitPages(call, services, async (records) => {
      const page = await requirePage(call, records, address);
      checkMayChange(call.caller, page.frontmatter);
      await records.pageChanges.moveToBin(page);
      call.trail.count({ deleted: 1 });
      return receiptFor(page, 'deleted', [`For ${UNDO_DAYS} days, its id can restore it.`]);
    });
  },
});

/** Only for people: no client is given a deleted page (PCP §8.10). */
export const listDeletedPages = defineOperation({
  action: 'memory.list_deleted',
  input: z.object({ limit: z.int().min(1).max(MOST_DELETED).default(100) }),
  output: z.object({ pages: z.array(pageSummarySchema.extend({ deleted: z.string() })) }),
  admit: inPerson,
  categories: ['memory'],
  async run(call, { limit }) {
    const pages = await call.records.pages.inBin({ limit });
    call.trail.returned(pages);
    return { pages: pages.map((page) => ({ ...summarize(page), deleted: toUtc(page.deletedAt) })) };
  },
});

/** Removes a current, deleted or expired page with its history and its traces in the index. No undo. */
export const purgePage = defineOperation({
  action: 'memory.purge',
  input: z.object(addressKeys),
  output: receiptSchema,
  admit: controllerInPerson,
  categories: ['memory'],
  run(call, address, services: MemoryServices) {
    return commitPages(call, services, async (records) => {
      const page =
        (await findPage(records, address)) ??
        (address.id && (await records.pages.storedById(address.id)));
      if (!page) {
        throw noSuchPage();
      }
      call.trail.page(page);
      await destroyPages(records, [page.key]);
      call.trail.count({ deleted: 1 });
      return receiptFor(page, 'deleted');
    });
  },
});
