import { z } from 'zod';
import type { Call } from '../../../access/operation.ts';
import { authorOf } from '../../../memory/authors.ts';
import { writeNewPage } from '../../../memory/new-page.ts';
import { type Receipt, receiptFor } from '../../../memory/receipt.ts';
import type { JsonObject } from '../../../pcp/json.ts';
import { isApproved, partitionOf } from '../../../pcp/page-summary.ts';
import type { ContextRecords } from '../../../store/context/context-records.ts';

export const contentSchema = z.string().refine((text) => text.trim() !== '', 'must not be blank');

/**
 * Its path says nothing of its text, since a shared page may come to link to it. A repeat lands on
 * the page that it made the first time.
 */
export async function saveMemory(
  call: Call,
  records: ContextRecords,
  body: string,
  supplied: JsonObject,
): Promise<Receipt> {
  const { caller } = call;
  for (let attempt = 0; ; attempt++) {
    const identity = JSON.stringify([attempt, authorOf(caller), supplied, body]);
    const path = `memories/${caller.keys.digest('memory', identity).toString('hex', 0, 6)}`;
    const page = await records.pages.holderOf(path);
    if (!page && (await records.pageChanges.claimPath(path))) {
      return writeNewPage(call, records, { path, body, supplied });
    }
    const isInPlace = page && partitionOf(page.frontmatter) === supplied.partition;
    if (isInPlace && page.body === body && page.frontmatter.lifecycle !== 'archived') {
      call.trail.page(page);
      return { ...receiptFor(page, 'unchanged'), applied: isApproved(page.frontmatter) };
    }
  }
}
