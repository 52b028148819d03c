import { z } from 'zod';
import { type Call, defineOperation } from '../../../access/operation.ts';
import { keyOf } from '../../../graph/edges.ts';
import { openGraph } from '../../../graph/open-graph.ts';
import {
  type GraphServices,
  type Standing,
  standingsOf,
} from '../../../graph/retention/explain.ts';
import { refOf } from '../../../memory/reference.ts';
import { dateOrTimeSchema, startOf } from '../../../pcp/time.ts';
import { findPages, searchMemory } from '../../../search/find-pages.ts';
import { listPages } from '../../../search/list-pages.ts';
import type { Page } from '../../../store/context/page-sealing.ts';
import { defineTool, READS } from '../../tool.ts';
import {
  answer,
  answerSchema,
  caveatKeys,
  caveatsOf,
  countSchema,
  MOST_RESULTS,
  readEnds,
} from './answers.ts';
import { nodeOf, nodeSchema } from './nodes.ts';
import { PREFERENCES_PREFIX } from './preferences.ts';

const filtersSchema = z.object({
  status: z.array(z.string()).max(10).optional().describe('Such as active, core or dormant.'),
  category: z.string().max(100).optional(),
  entity: z.string().max(200).optional().describe('A name that the text must hold.'),
  since: dateOrTimeSchema.optional().describe('Stored at or after this time.'),
  active_since: dateOrTimeSchema.optional().describe('Last used at or after this time.'),
});

type Filters = z.infer<typeof filtersSchema>;

/** The filters that the index lacks are tried on this many batches of candidates. */
const MOST_BATCHES = 10;

async function* candidates(
  call: Call,
  { search }: GraphServices,
  query: string,
  filters: Filters,
  limit: number,
): AsyncGenerator<Map<Page, { score: number; weak?: boolean }>> {
  const { category, status = [], since } = filters;
  const narrowing = {
    tags: category ? [category] : [],
    include_archived: status.includes('dormant'),
    since,
  };
  let cursor: string | undefined;
  for (let batch = 0; batch === 0 || (cursor && batch < MOST_BATCHES); batch++) {
    const request = { ...narrowing, cursor, limit: batch === 0 ? limit : MOST_RESULTS };
    if (query.trim() === '') {
      const { pages, next_cursor } = await listPages(call, search, { ...request, order: 'recent' });
      cursor = next_cursor;
      yield new Map(pages.map((page) => [page, { score: 0 }]));
    } else {
      const { found, next_cursor } = await findPages(call, search, {
        ...request,
        query,
        token_budget: 0,
      });
      cursor = next_cursor;
      yield new Map(found.map(({ page, result }) => [page, result]));
    }
  }
}

function passes(standing: Standing, { status = [], entity = '', active_since }: Filters): boolean {
  const node = nodeOf(standing);
  const { path, body } = standing.page;
  return (
    !path.startsWith(PREFERENCES_PREFIX) &&
    (status.length === 0 || status.includes(node.status)) &&
    `${node.summary}\n${body}`.toLowerCase().includes(entity.toLowerCase()) &&
    (!active_since || startOf(node.last_reactivated_at) >= startOf(active_since))
  );
}

export const searchTool = defineTool({
  title: 'Search memories',
  description:
    'Call this to look through memories by status, category, name or date. It gives summaries ' +
    'without their text, and with an empty query the latest. It does not count as using them.',
  hints: READS,
  operation: defineOperation({
    action: 'memory_search',
    input: z.object({
      query: z.string().max(2000),
      filters: filtersSchema.optional(),
      k: countSchema,
    }),
    output: answerSchema(
      nodeSchema
        .omit({ activation: true, causal_weight: true })
        .extend({ score: z.number(), superseded_by: z.string().optional(), ...caveatKeys }),
    ),
    admit: searchMemory.admit,
    categories: searchMemory.categories,
    async run(call, { query, filters = {}, k }, services: GraphServices) {
      const limit = Math.min(k, MOST_RESULTS);
      const graph = await openGraph(call, services);
      const rows = [];
      for await (const hits of candidates(call, services, query, filters, limit)) {
        const standings = await standingsOf(graph, services.uses, [...hits.keys()]);
        for (const standing of standings.filter((one) => passes(one, filters))) {
          const { page } = standing;
          const { activation: _, causal_weight: __, ...node } = nodeOf(standing);
          const newer = await readEnds(
            graph,
            standing,
            ({ type, target }) => type === 'supersedes' && keyOf(target) === page.key,
          );
          const successor = newer[0] && { superseded_by: refOf(newer[0]) };
          const { score = 0, weak } = hits.get(page) ?? {};
          const result = { ...node, score, ...successor, ...caveatsOf(page, weak) };
          if (rows.push({ result, pages: [page, ...newer] }) === limit) {
            return answer(call, rows);
          }
        }
      }
      return answer(call, rows);
    },
  }),
});
