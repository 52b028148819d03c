import { z } from 'zod';
import { type Call, defineOperation, withScopes } from '../access/operation.ts';
import { commitPages, type MemoryServices } from '../memory/commit.ts';
import { addressKeys, requirePage } from '../memory/locate.ts';
import { mayReadAndWrite } from '../memory/permissions.ts';
import { receiptSchema } from '../memory/receipt.ts';
import { FLAGS } from '../search/index/page-facts.ts';
import { factOf } from '../search/index/segment.ts';
import { newestFirst } from '../search/ranking/top.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { changeFrontmatter } from './change-frontmatter.ts';
import { describeNode, nodeSchema, type OpenGraph, openGraph } from './open-graph.ts';

const MAX_LISTED = 200;

export const pinPage = defineOperation({
  action: 'memory.pin',
  input: z.object({ ...addressKeys, pinned: z.boolean().default(true) }),
  output: receiptSchema,
  admit: mayReadAndWrite,
  categories: ['memory'],
  run(call, { pinned, ...address }, services: MemoryServices) {
    return commitPages(call, services, async (records) =>
      setPin(call, records, await requirePage(call, records, address), pinned),
    );
  },
});

/** Pinning also brings a page back from the archive. */
export function setPin(call: Call, records: ContextRecords, page: Page, pinned: boolean) {
  const { x_pinned: _, ...frontmatter } = page.frontmatter;
  const revived = frontmatter.lifecycle === 'archived' && { lifecycle: 'active' };
  const changed = pinned ? { ...frontmatter, ...revived, x_pinned: true } : frontmatter;
  return changeFrontmatter(call, records, page, changed);
}

export const listPinned = defineOperation({
  action: 'memory.list_pinned',
  input: z.object({}),
  output: z.object({ pages: z.array(nodeSchema), total: z.int() }),
  admit: withScopes('memory:read'),
  categories: ['memory'],
  async run(call, _input, services: MemoryServices) {
    const { pages, total } = await pinnedPages(await openGraph(call, services, {}));
    call.trail.returned(pages);
    return { pages: pages.map(describeNode), total };
  },
});

export async function pinnedPages(graph: OpenGraph): Promise<{ pages: Page[]; total: number }> {
  const nodes = graph.look().nodes();
  const pinned = nodes.filter((node) => factOf(node, 'flags') & FLAGS.pinned).sort(newestFirst);
  return { pages: await graph.read(pinned.slice(0, MAX_LISTED)), total: pinned.length };
}
