import type { Call } from '../access/operation.ts';
import { checkMayChange } from '../memory/permissions.ts';
import { type Receipt, receiptFor } from '../memory/receipt.ts';
import { isUnchanged, updatePage } from '../memory/save.ts';
import type { JsonObject } from '../pcp/json.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';

/** Under the caller's own rights, and never as a proposal. Call it in a commit. */
export async function changeFrontmatter(
  call: Call,
  records: ContextRecords,
  page: Page,
  frontmatter: JsonObject,
): Promise<Receipt> {
  checkMayChange(call.caller, page.frontmatter);
  const draft = { ...page, frontmatter };
  return isUnchanged(page, draft)
    ? receiptFor(page, 'unchanged')
    : receiptFor(await updatePage(call, records, page, draft), 'edited');
}

/** It leaves default results, and keeps its path, text and history. A pin goes. */
export function archive(call: Call, records: ContextRecords, page: Page): Promise<Receipt> {
  const { x_pinned: _, ...frontmatter } = page.frontmatter;
  return changeFrontmatter(call, records, page, { ...frontmatter, lifecycle: 'archived' });
}
