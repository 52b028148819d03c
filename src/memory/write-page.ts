import { z } from 'zod';
import { type Call, defineOperation, withFeature, withScopes } from '../access/operation.ts';
import { amend, successorOf } from '../graph/amend.ts';
import { lookalikesOf, withLookalikes, writeReceiptSchema } from '../graph/similarity/on-write.ts';
import { PcpError } from '../pcp/errors.ts';
import { pathSchema } from '../pcp/names.ts';
import { utcSchema } from '../pcp/time.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { checkEdit, WRITE_MODES } from './body-edits.ts';
import { commitPages, type MemoryServices } from './commit.ts';
import { noSuchPage, requirePage } from './locate.ts';
import { writeNewPage } from './new-page.ts';
import { mayWriteOrPropose } from './permissions.ts';
import { type Receipt, receiptSchema } from './receipt.ts';
import { rewrite } from './rewrite.ts';
import { claimPath } from './save.ts';
import { isClearable, readSupplied, suppliedFrontmatterSchema } from './supplied-frontmatter.ts';
import type { Write } from './write.ts';

const clearableSchema = z
  .string()
  .refine((key) => key === 'body' || isClearable(key), 'must be body or an optional key, as tags');

const inputSchema = z.object({
  path: pathSchema.describe(
    'Such as people/noor or projects/shed: a-z 0-9 . _ - and /, no spaces.',
  ),
  body: z.string().describe('Markdown, up to 1 MiB. For an edit, only the new text.'),
  frontmatter: suppliedFrontmatterSchema.optional(),
  mode: z.enum(WRITE_MODES).default('replace').describe('create refuses a path that is in use.'),
  section: z.string().min(1).optional().describe('For replace_section: the heading, exactly.'),
  find: z.string().min(1).optional().describe('For replace_text: text that occurs exactly once.'),
  clear: z.array(clearableSchema).default([]).describe('Frontmatter keys to remove, or body.'),
  expected_updated: utcSchema
    .optional()
    .describe("The page's updated as you read it. The write fails if it has changed since."),
});

export const writePage = defineOperation({
  action: 'memory_write',
  input: inputSchema.extend({
    supersedes: pathSchema
      .optional()
      .describe('The path of a page that this one makes out of date. That page is archived.'),
  }),
  output: writeReceiptSchema,
  admit: mayWriteOrPropose,
  categories: ['memory'],
  async run(call, { supersedes, ...input }, services: MemoryServices) {
    const write = toWrite(input);
    if (supersedes !== undefined) {
      return commitPages(call, services, (records) => supersede(call, records, write, supersedes));
    }
    const lookalikes = await lookalikesOf(call, services, write);
    return commitPages(call, services, async (records) =>
      withLookalikes(call, await submitWrite(call, records, write), lookalikes),
    );
  },
});

async function supersede(
  call: Call,
  records: ContextRecords,
  write: Write,
  oldPath: string,
): Promise<Receipt> {
  const old = await requirePage(call, records, { path: oldPath });
  const isNew = !(await records.pages.holderOf(write.path));
  const supplied = isNew ? successorOf(old, write.supplied) : write.supplied;
  return amend(call, records, [old], () => submitWrite(call, records, { ...write, supplied }));
}

export const proposePage = defineOperation({
  action: 'memory_propose',
  input: inputSchema.extend({
    note: z.string().max(2000).optional().describe('Why you propose this, for the reviewer.'),
  }),
  output: receiptSchema,
  admit: withFeature('review', withScopes('memory:propose')),
  categories: ['memory', 'review'],
  run(call, input, services: MemoryServices) {
    const write = { ...toWrite(input), wantsReview: true };
    return commitPages(call, services, (records) => submitWrite(call, records, write));
  },
});

function toWrite({ frontmatter, ...input }: z.infer<typeof inputSchema>): Write {
  checkEdit(input);
  return { ...input, ...readSupplied({ body: input.body, frontmatter }) };
}

/** Creates, changes or proposes, as the path and the caller's rights have it. Call it in a commit. */
export async function submitWrite(
  call: Call,
  records: ContextRecords,
  write: Write,
): Promise<Receipt> {
  const page = await records.pages.holderOf(write.path);
  if (page) {
    return rewrite(call, records, page, write);
  }
  await claimPath(records, write.path);
  if (write.expected_updated !== undefined) {
    throw new PcpError('conflict', 'no page is at that path; to create one, omit expected_updated');
  }
  if (write.section !== undefined || write.find !== undefined) {
    throw noSuchPage();
  }
  return writeNewPage(call, records, write);
}
