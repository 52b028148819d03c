import { z } from 'zod';
import { defineOperation } from '../../../access/operation.ts';
import { openGraph } from '../../../graph/open-graph.ts';
import { type GraphServices, standingsOf } from '../../../graph/retention/explain.ts';
import { MAX_RESULT_BYTES } from '../../../pcp/limits.ts';
import { findPages, type SearchResult, searchMemory } from '../../../search/find-pages.ts';
import type { Page } from '../../../store/context/page-sealing.ts';
import { defineTool, READS } from '../../tool.ts';
import {
  answer,
  answerSchema,
  caveatKeys,
  caveatsOf,
  countSchema,
  MOST_RESULTS,
} from './answers.ts';
import { causeSchema, causesOf, chainOf, describeCause } from './causes.ts';
import { nodeOf, nodeSchema } from './nodes.ts';

const WHOLE_CONTENT_LENGTH = 2000;

const recalledSchema = nodeSchema
  .pick({ id: true, summary: true, status: true, activation: true })
  .extend({
    score: z.number(),
    is_core: z.boolean(),
    content: z.string().optional(),
    decay_score: z.number().optional(),
    created_at: z.string().optional(),
    causal_basis: z.array(causeSchema).optional(),
    causal_chain: z.array(causeSchema).optional(),
    ...caveatKeys,
  });

function contentOf({ body }: Page, { passages, snippet }: SearchResult): string {
  const matching = passages.slice(0, 3).map(({ text }) => text);
  return body.length <= WHOLE_CONTENT_LENGTH ? body : matching.join('\n[…]\n') || snippet;
}

export const recallTool = defineTool({
  title: 'Recall memories',
  description:
    'Call this before answering anything that may depend on what the user has said or done ' +
    'before. It searches by meaning and by keywords, and gives the best memories with their ' +
    'dates and what caused them.',
  hints: READS,
  operation: defineOperation({
    action: 'memory_recall',
    input: z.object({
      query: z.string().min(1).max(2000).describe('A question, or a few words.'),
      k: countSchema,
      max_results: z.int().min(1).optional(),
      verbosity: z.enum(['full', 'concise']).default('full'),
    }),
    output: answerSchema(recalledSchema),
    admit: searchMemory.admit,
    categories: searchMemory.categories,
    async run(call, { query, k, max_results = k, verbosity }, services: GraphServices) {
      const limit = Math.min(k, max_results, MOST_RESULTS);
      const request = { query, limit, token_budget: MAX_RESULT_BYTES };
      const { found } = await findPages(call, services.search, request);
      const hits = new Map(found.map(({ page, result }) => [page, result]));
      const graph = await openGraph(call, services);

      const rows = [];
      for (const standing of await standingsOf(graph, services.uses, [...hits.keys()])) {
        const { page } = standing;
        const hit = hits.get(page) as SearchResult;
        const { id, summary, status, activation, decay_score, created_at } = nodeOf(standing);
        const concise = {
          id,
          summary,
          status,
          score: hit.score,
          activation,
          is_core: status === 'core',
          ...caveatsOf(page, hit.weak),
        };
        services.uses.note(call, page);
        if (verbosity === 'concise') {
          rows.push({ result: concise, pages: [page] });
          continue;
        }
        const causes = await causesOf(graph, page);
        const chain = await chainOf(graph, page, causes[0]);
        const result = {
          ...concise,
          content: contentOf(page, hit),
          decay_score,
          created_at,
          causal_basis: causes.map(describeCause),
          ...(chain.length > 0 && { causal_chain: chain.map(describeCause) }),
        };
        rows.push({ result, pages: [page, ...causes, ...chain] });
      }
      return answer(call, rows);
    },
  }),
});
