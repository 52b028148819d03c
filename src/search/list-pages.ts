import { z } from 'zod';
import { type Call, defineOperation, withScopes } from '../access/operation.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { limitSchema, MAX_PATH_LENGTH, partitionSchema } from '../pcp/names.ts';
import { pageSummarySchema, summarize } from '../pcp/page-summary.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { readCursor, writeCursor } from './cursor.ts';
import { filterSchema, selectionFor } from './filters.ts';
import { FLAGS, label } from './index/page-facts.ts';
import { readAsOf } from './past/read-as-of.ts';
import { firstEntries, type Order, type Position } from './ranking/listing.ts';
import { buildMask, type Selection } from './ranking/mask.ts';
import { ResultRoom } from './result-room.ts';
import type { SearchService } from './search-service.ts';

const DEFAULT_LIMIT = 50;

const requestSchema = z.object({
  prefix: z
    .string()
    .max(MAX_PATH_LENGTH)
    .optional()
    .describe('Only pages whose path starts with this, such as projects/.'),
  order: z
    .enum(['path', 'recent'])
    .optional()
    .describe('By path (the default), or the most recently updated first.'),
  limit: limitSchema.optional().describe(`The most pages to return. Default ${DEFAULT_LIMIT}.`),
  partition: partitionSchema.optional().describe('Only pages in this partition.'),
  include_stale: z
    .boolean()
    .optional()
    .describe('False leaves out pages that are stale or outside their validity. Default true.'),
  ...filterSchema.shape,
});

const outputSchema = z.object({
  pages: z.array(pageSummarySchema),
  total: z.int(),
  as_of_exact: z.boolean().optional(),
  next_cursor: z.string().optional(),
});

const positionSchemas = {
  path: z.tuple([z.literal('path'), z.number(), z.string()]),
  recent: z.tuple([z.literal('recent'), z.number(), z.string()]),
};

export type ListRequest = z.infer<typeof requestSchema> & { onlyPinned?: boolean };

export interface ListedPages extends Omit<z.infer<typeof outputSchema>, 'pages'> {
  pages: Page[];
}

/** Audits nothing: whoever shows a page puts it on the call's trail. */
export async function listPages(
  call: Call,
  search: SearchService,
  request: ListRequest,
): Promise<ListedPages> {
  const { order = 'path', limit = DEFAULT_LIMIT, cursor } = request;
  const after = cursor ? readPosition(order, cursor) : undefined;
  const selection = selectionOf(call, request);

  const open = await search.indexFor(call);
  const { found, hits, total, hasMore, past } = await readAsOf(call, open, {
    selection,
    byMeaning: false,
    choose(index) {
      const mask = buildMask(index, selection);
      const first = firstEntries(mask, order, after, limit + 1);
      return { hits: first.slice(0, limit), hasMore: first.length > limit, total: mask.pageCount };
    },
  });

  const shown = new ResultRoom().takeLeading(found, ({ page }) => summarize(page));
  const isCut = shown.length < found.length;
  const last = (isCut ? shown : hits).at(-1);
  return withoutAbsent({
    pages: shown.map(({ page }) => page),
    total,
    as_of_exact: past?.as_of_exact,
    next_cursor:
      last && (hasMore || isCut) ? writeCursor([order, last.updated, last.path]) : undefined,
  });
}

/** Of the pages changed last. Straight from the index, so read a page before showing its path. */
export async function recentPaths(
  call: Call,
  search: SearchService,
  count: number,
): Promise<string[]> {
  const { index } = await search.indexFor(call);
  const mask = buildMask(index, selectionOf(call, {}));
  return firstEntries(mask, 'recent', undefined, count).map(({ path }) => path);
}

function readPosition(order: Order, cursor: string): Position {
  const [, updated, path] = readCursor<[Order, number, string]>(positionSchemas[order], cursor);
  return { updated, path };
}

function selectionOf(call: Call, request: ListRequest): Selection {
  const { prefix, partition, include_stale = true } = request;
  const selection = selectionFor(call, { ...request, partitions: partition ? [partition] : [] });
  const without = selection.without | (include_stale ? 0 : FLAGS.stale);
  const labels = [...selection.labels, ...(request.onlyPinned ? [[label.pinned]] : [])];
  return { ...selection, labels, prefix, without, onlyValid: !include_stale };
}

export const listMemory = defineOperation({
  action: 'memory_list',
  input: requestSchema,
  output: outputSchema,
  admit: withScopes('memory:read'),
  categories: ['memory'],
  async run(call, request, { search }: { search: SearchService }) {
    const { pages, ...facts } = await listPages(call, search, request);
    for (const page of pages) {
      call.trail.page(page);
    }
    call.trail.count({ returned: pages.length });
    return { pages: pages.map(summarize), ...facts };
  },
});
