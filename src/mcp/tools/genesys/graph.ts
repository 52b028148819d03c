import { z } from 'zod';
import { defineOperation, withScopes } from '../../../access/operation.ts';
import { countByPage, neighboursOf } from '../../../graph/edges.ts';
import { isBasis, isCausal } from '../../../graph/link-types.ts';
import { openGraph } from '../../../graph/open-graph.ts';
import { type GraphServices, standingOf, standingsOf } from '../../../graph/retention/explain.ts';
import { retentionSchema } from '../../../graph/retention/score.ts';
import { MAX_DEPTH, walkFrom } from '../../../graph/traverse.ts';
import { refOf } from '../../../memory/reference.ts';
import { DATA_NOTICE } from '../../../pcp/framing.ts';
import { pathOf } from '../../../search/index/segment.ts';
import { defineTool, READS } from '../../tool.ts';
import {
  edgeSchema,
  edgesAmong,
  edgeTypeOf,
  edgeTypeSchema,
  nodeIdSchema,
  nodeOf,
  nodeSchema,
  requireNode,
} from './nodes.ts';
import { PREFERENCES_PREFIX } from './preferences.ts';

const READING = { admit: withScopes('memory:read'), categories: ['memory'] };

export const traverseTool = defineTool({
  title: 'Traverse memories',
  description: 'Call this to see what a memory is linked with, in both directions, and how.',
  hints: READS,
  operation: defineOperation({
    action: 'memory_traverse',
    input: z.object({
      node_id: nodeIdSchema,
      depth: z.int().min(1).default(2).describe(`At most ${MAX_DEPTH}.`),
      edge_types: z.array(edgeTypeSchema).optional().describe('Follow only these.'),
    }),
    output: z.object({
      notice: z.string(),
      start_node: z.string(),
      depth: z.int(),
      nodes: z.array(nodeSchema),
      count: z.int(),
      edges: z.array(edgeSchema),
      edge_count: z.int(),
      truncated: z.boolean(),
    }),
    ...READING,
    async run(call, { node_id, edge_types, ...asked }, services: GraphServices) {
      const depth = Math.min(asked.depth, MAX_DEPTH);
      const follows = (type: string) => edge_types?.some((one) => one === edgeTypeOf(type)) ?? true;
      const start = await requireNode(call, call.records, node_id);
      const graph = await openGraph(call, services);
      const found = await walkFrom(graph, start, { depth, follows });
      const pages = found.nodes.map(({ page }) => page);
      const nodes = (await standingsOf(graph, services.uses, pages)).map(nodeOf);
      const edges = edgesAmong(pages, found.edges);
      return {
        notice: DATA_NOTICE,
        start_node: node_id,
        depth,
        nodes,
        count: nodes.length,
        edges,
        edge_count: edges.length,
        truncated: found.truncated,
      };
    },
  }),
});

export const explainTool = defineTool({
  title: 'Explain memory',
  description: 'Call this to learn why a memory is kept, and what would lose its basis without it.',
  hints: READS,
  operation: defineOperation({
    action: 'memory_explain',
    input: z.object({ node_id: nodeIdSchema }),
    output: nodeSchema
      .pick({
        summary: true,
        status: true,
        decay_score: true,
        activation: true,
        causal_weight: true,
      })
      .extend({
        notice: z.string(),
        node_id: z.string(),
        score_model: retentionSchema,
        stability: z.number(),
        reactivation_count: z.int(),
        reactivation_pattern: z.string(),
        pinned: z.boolean(),
        is_orphan: z.boolean(),
        upstream_count: z.int(),
        downstream_count: z.int(),
        edge_count: z.int(),
        edges: z.array(edgeSchema),
        removal_impact: z.string(),
      }),
    ...READING,
    async run(call, { node_id }, services: GraphServices) {
      const page = await requireNode(call, call.records, node_id);
      const graph = await openGraph(call, services);
      const standing = await standingOf(graph, services.uses, page);
      const { edges, retention, uses } = standing;
      const { summary, status, decay_score, activation, causal_weight } = nodeOf(standing);
      const around = await walkFrom(graph, page, { depth: 1 });
      const causal = edges.filter(isCausal);
      const downstream = neighboursOf(
        page,
        causal.filter((edge) => isBasis(edge, page.key)),
      );
      const upstream = neighboursOf(
        page,
        causal.filter((edge) => !isBasis(edge, page.key)),
      );
      return {
        notice: DATA_NOTICE,
        node_id: refOf(page),
        summary,
        status,
        decay_score,
        activation,
        score_model: retention,
        stability: retention.parts.relevance.value,
        causal_weight,
        reactivation_count: uses?.count ?? 0,
        reactivation_pattern: retention.parts.use.because,
        pinned: status === 'core',
        is_orphan: edges.length === 0,
        upstream_count: upstream.length,
        downstream_count: downstream.length,
        edge_count: edges.length,
        edges: edgesAmong(
          around.nodes.map((node) => node.page),
          edges,
        ),
        removal_impact: `Memories that would lose a basis: ${downstream.length}.`,
      };
    },
  }),
});

export const statsTool = defineTool({
  title: 'Count memories',
  description: 'Call this for the number of memories and of links among them.',
  hints: READS,
  operation: defineOperation({
    action: 'memory_stats',
    input: z.object({}),
    output: z.object({ nodes: z.int(), edges: z.int(), max_causal_weight: z.int() }),
    ...READING,
    async run(call, _input, services: GraphServices) {
      const links = (await openGraph(call, services)).look();
      const edges = links.allEdges();
      const weights = [...countByPage(edges.filter(isCausal)).values()];
      return {
        nodes: links.nodes().filter((node) => !pathOf(node).startsWith(PREFERENCES_PREFIX)).length,
        edges: edges.length,
        max_causal_weight: weights.reduce((most, weight) => Math.max(most, weight), 0),
      };
    },
  }),
});
