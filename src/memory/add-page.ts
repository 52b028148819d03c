import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type Call, defineOperation, withScopes } from '../access/operation.ts';
import { lookalikesOf, withLookalikes, writeReceiptSchema } from '../graph/similarity/on-write.ts';
import type { JsonObject } from '../pcp/json.ts';
import { slugOf } from '../pcp/names.ts';
import { isApproved } from '../pcp/page-summary.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { authorOf } from './authors.ts';
import { commitPages, type MemoryServices } from './commit.ts';
import { holdsCredential } from './credentials.ts';
import { writeNewPage } from './new-page.ts';
import { type Receipt, receiptFor } from './receipt.ts';
import { isUnchanged } from './save.ts';
import {
  mergeFrontmatter,
  readSupplied,
  suppliedFrontmatterSchema,
} from './supplied-frontmatter.ts';
import { titleFrom } from './titles.ts';
import { submitWrite } from './write-page.ts';

/** Saves a note under a path made from its title. It never overwrites, and a repeat adds nothing. */
export const addPage = defineOperation({
  action: 'memory.add',
  input: z.object({ body: z.string(), frontmatter: suppliedFrontmatterSchema.optional() }),
  output: writeReceiptSchema,
  admit: withScopes('memory:write'),
  categories: ['memory'],
  async run(call, input, services: MemoryServices) {
    const { body, supplied } = readSupplied(input);
    const lookalikes = await lookalikesOf(call, services, { body, supplied });
    return commitPages(call, services, async (records) =>
      withLookalikes(call, await addNote(call, records, body, supplied), lookalikes),
    );
  },
});

/** Saves or proposes a note, as the caller's rights have it. Call it in a commit. */
export async function addNote(
  call: Call,
  records: ContextRecords,
  body: string,
  given: JsonObject | undefined,
): Promise<Receipt> {
  const title = given?.title ?? titleFrom(body) ?? 'Note';
  const supplied = { ...given, title };
  // A hidden page's path can be found to be taken, so it must not spell out a secret.
  const slug = holdsCredential(String(title)) ? '' : slugOf(String(title));
  const stem = `notes/${slug || 'note'}`;

  for (let attempt = 0; ; attempt++) {
    // Made from the text, so that a repeat lands on the page that it made the first time.
    const suffix = call.caller.keys.digest('note', `${attempt} ${title}\n${body}`);
    const path = attempt === 0 ? stem : `${stem}-${suffix.toString('hex', 0, 3)}`;

    const page = await records.pages.holderOf(path);
    const frontmatter = mergeFrontmatter(page?.frontmatter ?? {}, supplied, []);
    if (page && isUnchanged(page, { path, frontmatter, body })) {
      if (isApproved(page.frontmatter)) {
        call.trail.page(page);
        return receiptFor(page, 'unchanged');
      }
      if (isDeepStrictEqual(page.writer, authorOf(call.caller))) {
        return submitWrite(call, records, { path, body, supplied, mode: 'create', clear: [] });
      }
    }
    if (!page && (await records.pageChanges.claimPath(path))) {
      return writeNewPage(call, records, { path, body, supplied });
    }
  }
}
