import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type Call, defineOperation, withScopes } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import type { JsonObject } from '../pcp/json.ts';
import { pathSchema } from '../pcp/names.ts';
import { isSensitive } from '../pcp/page-summary.ts';
import { MINUTE, utcSchema } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { authorOf, withEditor } from './authors.ts';
import { applyEdit, checkEdit, showsEdit, WRITE_MODES } from './body-edits.ts';
import { holdsCredential } from './credentials.ts';
import { noSuchPage } from './locate.ts';
import { writeNewPage } from './new-page.ts';
import {
  commitPages,
  type MemoryServices,
  type Receipt,
  receiptFor,
  receiptSchema,
} from './receipt.ts';
import {
  checkMayChange,
  claimPath,
  type Draft,
  isUnchanged,
  pathIsTaken,
  updatePage,
} from './save.ts';
import {
  isClearable,
  keysLeftOut,
  mergeFrontmatter,
  readSupplied,
  suppliedFrontmatterSchema,
} from './supplied-frontmatter.ts';

/** How long after a change the same edit counts as a retry of it. */
const RETRY_WINDOW = 5 * MINUTE;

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

type Write = Omit<z.infer<typeof inputSchema>, 'frontmatter'> & { supplied?: JsonObject };

export const writePage = defineOperation({
  action: 'memory_write',
  input: inputSchema,
  output: receiptSchema,
  admit: withScopes('memory:write'),
  categories: ['memory'],
  run(call, input, services: MemoryServices) {
    checkEdit(input);
    const write = { ...input, ...readSupplied(input) };
    return commitPages(call, services, async (records) => {
      const page = await records.pages.byPathInAnyCase(write.path);
      return page ? rewrite(call, records, page, write) : create(call, records, write);
    });
  },
});

async function create(call: Call, records: ContextRecords, write: Write): Promise<Receipt> {
  await claimPath(records, write.path);
  if (write.expected_updated !== undefined) {
    throw new PcpError('conflict', 'no page is at that path; to create one, omit expected_updated');
  }
  if (write.section !== undefined || write.find !== undefined) {
    throw noSuchPage();
  }
  return writeNewPage(call, records, write);
}

async function rewrite(
  call: Call,
  records: ContextRecords,
  page: Page,
  write: Write,
): Promise<Receipt> {
  call.trail.page(page);
  checkTarget(page, write);
  checkMayChange(call.caller, page.frontmatter);

  const { mode, supplied } = write;
  const dropped = mode === 'replace' && supplied ? keysLeftOut(page.frontmatter, supplied) : [];
  const isRetry =
    write.expected_updated === undefined &&
    call.now - Date.parse(page.frontmatter.updated) < RETRY_WINDOW &&
    isDeepStrictEqual(page.writer, authorOf(call.caller)) &&
    showsEdit(page.body, write);
  const draft = {
    path: page.path,
    frontmatter: mergeFrontmatter(page.frontmatter, supplied ?? {}, [...dropped, ...write.clear]),
    body: isRetry ? page.body : applyEdit(page.body, write),
  };

  const notes = isRetry ? ['That text was just added. To repeat it, give expected_updated.'] : [];
  if (isUnchanged(page, draft)) {
    return receiptFor(page, 'unchanged', notes);
  }
  if (mode === 'create') {
    throw pathIsTaken();
  }
  checkDestroysNothing(call, page, draft, write);

  const frontmatter = withEditor(
    draft.frontmatter,
    page,
    call.caller,
    mode === 'replace' && draft.body !== page.body,
  );
  const saved = await updatePage(call, records, page, { ...draft, frontmatter });
  if (mode === 'replace') {
    notes.push(
      'This replaced a page. Its earlier text is in its history. To add, use mode append.',
    );
  }
  if (dropped.length > 0) {
    notes.push(`Removed from the frontmatter, as you left them out: ${dropped.join(', ')}.`);
  }
  if (!isSensitive(saved.frontmatter) && holdsCredential(write.body)) {
    notes.push('The text seems to hold a password or key, and this page is not marked sensitive.');
  }
  return receiptFor(saved, mode === 'replace' ? 'replaced' : 'edited', notes);
}

function checkTarget(page: Page, { path, expected_updated }: Write): void {
  if (page.path !== path) {
    const message = 'that path is taken by a page that differs only in case; list pages to see it';
    throw new PcpError('conflict', message);
  }
  if (expected_updated && Date.parse(expected_updated) !== Date.parse(page.frontmatter.updated)) {
    throw new PcpError('conflict', 'the page has changed since; read it again, then write');
  }
}

/** A slip must not erase text, and an expiry in the past would take the history with it. */
function checkDestroysNothing(call: Call, page: Page, draft: Draft, write: Write): void {
  const newText = write.mode === 'replace_section' ? write.body : draft.body;
  if (newText.trim() === '' && page.body.trim() !== '' && !write.clear.includes('body')) {
    throw invalidInput([
      'body: is blank and would erase text; to change only the frontmatter use mode append, or ' +
        'to erase the text add "body" to clear',
    ]);
  }
  if (Date.parse(String(draft.frontmatter.expires)) <= call.now) {
    throw invalidInput([
      'expires: has passed, so the page and its history would be gone for good; for a fact that ' +
        'stopped being true use valid_until, or delete the page',
    ]);
  }
}
