import { z } from 'zod';
import { type Call, defineOperation } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { UNDO_DAYS } from '../pcp/limits.ts';
import { pathSchema } from '../pcp/names.ts';
import { isSensitive } from '../pcp/page-summary.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { commitPages, type MemoryServices } from './commit.ts';
import { addressKeys, findInBin, findPage, requireVersion } from './locate.ts';
import { mayManagePages } from './permissions.ts';
import { type Receipt, receiptFor, receiptSchema } from './receipt.ts';
import { renamed } from './renamed.ts';
import { isUnchanged, updatePage } from './save.ts';
import { withoutBlanks } from './supplied-frontmatter.ts';

export const restorePage = defineOperation({
  action: 'page_restore',
  input: z.object({
    ...addressKeys,
    version: z.int().min(1).optional().describe('The earlier version to make current again.'),
    to: pathSchema.optional().describe('For a deleted page whose path has been taken: a new one.'),
  }),
  output: receiptSchema,
  admit: mayManagePages,
  categories: ['memory', 'ext.page'],
  run(call, { version, to, ...address }, services: MemoryServices) {
    return commitPages(call, services, async (records) => {
      const current = await findPage(records, address);
      const page = current ?? (await findInBin(records, address));
      if (!page) {
        const message = `no such page; a deleted one is found by its id, for ${UNDO_DAYS} days`;
        throw new PcpError('not_found', message);
      }
      call.trail.page(page);
      if (current && version && !to) {
        return revert(call, records, page, version);
      }
      if (!current && !version) {
        return undelete(call, records, page, to ?? page.path);
      }
      throw invalidInput([
        current
          ? 'that page is not deleted; give version alone to bring back an earlier text'
          : 'version: that page is deleted; restore it without version first',
      ]);
    });
  },
});

async function undelete(
  call: Call,
  records: ContextRecords,
  page: Page,
  path: string,
): Promise<Receipt> {
  if (!(await records.pageChanges.claimPath(path))) {
    throw new PcpError('conflict', 'its path is taken; give a free one as "to"');
  }
  return receiptFor(await updatePage(call, records, page, renamed(page, path)), 'restored');
}

/** Brings back what a version said, but not where it lay, nor a wider audience or an old expiry. */
async function revert(
  call: Call,
  records: ContextRecords,
  page: Page,
  number: number,
): Promise<Receipt> {
  const version = await requireVersion(call, records, page, number);
  const { updated, partition, expires, sensitivity, x_former_paths } = page.frontmatter;
  const frontmatter = withoutBlanks({
    ...version.frontmatter,
    updated,
    partition,
    expires,
    x_former_paths,
    sensitivity: isSensitive(version.frontmatter) ? 'sensitive' : sensitivity,
  });
  const draft = { path: page.path, frontmatter, body: version.body };
  if (isUnchanged(page, draft)) {
    return receiptFor(page, 'unchanged');
  }
  return receiptFor(await updatePage(call, records, page, draft), 'restored');
}
