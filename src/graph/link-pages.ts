import { z } from 'zod';
import { type Call, defineOperation } from '../access/operation.ts';
import { commitPages, type MemoryServices } from '../memory/commit.ts';
import { addressKeys, requirePage } from '../memory/locate.ts';
import { mayReadAndWrite } from '../memory/permissions.ts';
import { type Receipt, receiptSchema } from '../memory/receipt.ts';
import { formerPathsOf, type Link } from '../pcp/links.ts';
import { pathSchema } from '../pcp/names.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { archive, changeFrontmatter } from './change-frontmatter.ts';
import { type LinkType, linkTypeSchema, withLink, withoutLinks } from './link-types.ts';

const targetSchema = pathSchema.describe('The path of the page that the link leads to.');

export const linkPages = defineOperation({
  action: 'memory.link',
  input: z.object({ ...addressKeys, type: linkTypeSchema, target: targetSchema }),
  output: receiptSchema,
  admit: mayReadAndWrite,
  categories: ['memory'],
  run(call, { type, target, ...address }, services: MemoryServices) {
    return commitPages(call, services, async (records) => {
      const source = await requirePage(call, records, address);
      const other = await requirePage(call, records, { path: target });
      return addLink(call, records, source, type, other);
    });
  },
});

/** A page that is superseded is archived in the same commit. */
export async function addLink(
  call: Call,
  records: ContextRecords,
  source: Page,
  type: LinkType,
  target: Page,
): Promise<Receipt> {
  if (source.key === target.key) {
    throw invalidInput(['a page cannot link to itself, or supersede itself']);
  }
  if (type === 'supersedes') {
    if (source.frontmatter.lifecycle === 'archived') {
      throw invalidInput(['an archived page cannot supersede another, or both would be gone']);
    }
    await archive(call, records, target);
  }
  return changeFrontmatter(call, records, source, withLink(source.frontmatter, type, target.path));
}

/** Removes typed links, also to a page that is gone. A wikilink is text, and stays. */
export const unlinkPages = defineOperation({
  action: 'memory.unlink',
  input: z.object({
    ...addressKeys,
    target: targetSchema,
    type: z.string().max(100).optional().describe('Default: links of any type.'),
  }),
  output: receiptSchema,
  admit: mayReadAndWrite,
  categories: ['memory'],
  run(call, { type, target, ...address }, services: MemoryServices) {
    return commitPages(call, services, async (records) => {
      const source = await requirePage(call, records, address);
      const other = await records.pages.byPath(target);
      const leadsThere = other ? leadsTo(other) : (link: Link) => link.target === target;
      const isMeant = (link: Link) => leadsThere(link) && link.type === (type ?? link.type);
      return changeFrontmatter(call, records, source, withoutLinks(source.frontmatter, isMeant));
    });
  },
});

export function leadsTo({ path, frontmatter }: Page): (link: Link) => boolean {
  const paths = [path, ...formerPathsOf(frontmatter)].map((one) => one.toLowerCase());
  return ({ target }) => paths.includes(target.toLowerCase());
}
