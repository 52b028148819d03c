import { z } from 'zod';
import { defineOperation, withScopes } from '../access/operation.ts';
import { slugOf } from '../pcp/names.ts';
import { holdsCredential } from './credentials.ts';
import { writeNewPage } from './new-page.ts';
import { commitPages, type MemoryServices, receiptFor, receiptSchema } from './receipt.ts';
import { isUnchanged } from './save.ts';
import {
  mergeFrontmatter,
  readSupplied,
  suppliedFrontmatterSchema,
} from './supplied-frontmatter.ts';
import { titleFrom } from './titles.ts';

/** Saves a note under a path made from its title. It never overwrites, and a repeat adds nothing. */
export const addPage = defineOperation({
  action: 'memory.add',
  input: z.object({ body: z.string(), frontmatter: suppliedFrontmatterSchema.optional() }),
  output: receiptSchema,
  admit: withScopes('memory:write'),
  categories: ['memory'],
  run(call, input, services: MemoryServices) {
    const { body, supplied: given } = readSupplied(input);
    const title = given?.title ?? titleFrom(body) ?? 'Note';
    const supplied = { ...given, title };
    // A hidden page's path can be found to be taken, so it must not spell out a secret.
    const slug = holdsCredential(String(title)) ? '' : slugOf(String(title));
    const stem = `notes/${slug || 'note'}`;

    return commitPages(call, services, async (records) => {
      for (let attempt = 0; ; attempt++) {
        // Made from the text, so that a repeat lands on the page that it made the first time.
        const suffix = call.caller.keys.digest('note', `${attempt} ${title}\n${body}`);
        const path = attempt === 0 ? stem : `${stem}-${suffix.toString('hex', 0, 3)}`;

        const page = await records.pages.byPath(path);
        const frontmatter = mergeFrontmatter(page?.frontmatter ?? {}, supplied, []);
        if (page && isUnchanged(page, { path, frontmatter, body })) {
          call.trail.page(page);
          return receiptFor(page, 'unchanged');
        }
        if (await records.pageChanges.claimPath(path)) {
          return writeNewPage(call, records, { path, body, supplied });
        }
      }
    });
  },
});
