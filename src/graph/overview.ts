import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import type { MemoryServices } from '../memory/commit.ts';
import { partitionSchema } from '../pcp/names.ts';
import type { PageRef } from '../search/index/segment.ts';
import { newestFirst, Top } from '../search/ranking/top.ts';
import { compareEdges, countByPage, type Edge, keyOf } from './edges.ts';
import { describeEdge, describeNode, edgeSchema, nodeSchema, openGraph } from './open-graph.ts';

const MAX_EDGES = 3000;

/** The best-connected pages, then the newest, with the links among them. */
export const graphOverview = defineOperation({
  action: 'memory.graph',
  input: z.object({
    limit: z.int().min(1).max(500).default(150),
    partition: partitionSchema.optional(),
    include_archived: z.boolean().default(false),
  }),
  output: z.object({
    nodes: z.array(nodeSchema.extend({ links: z.int() })),
    edges: z.array(edgeSchema),
    total_nodes: z.int(),
    total_edges: z.int(),
  }),
  admit: inPerson,
  categories: ['memory'],
  async run(call, { limit, partition, include_archived }, services: MemoryServices) {
    const whole = await openGraph(call, services);
    const partitions = partition ? [partition] : [];
    const part = await openGraph(call, services, { partitions, include_archived });
    const nodes = part.look().nodes();
    // Resolved in the whole graph, so that a link means the same page under any filter.
    const edges = among(whole.look().allEdges(), nodes.map(keyOf));

    const counts = countByPage(edges);
    const linksAt = (key: number) => counts.get(key) ?? 0;
    const top = new Top<PageRef>(
      limit,
      (a, b) => linksAt(keyOf(b)) - linksAt(keyOf(a)) || newestFirst(a, b),
    );
    for (const node of nodes) {
      top.offer(node);
    }

    const pages = await part.read(top.inOrder());
    const shown = among(
      edges,
      pages.map(({ key }) => key),
    );
    call.trail.returned(pages);
    return {
      nodes: pages.map((page) => ({ ...describeNode(page), links: linksAt(page.key) })),
      edges: shown.sort(compareEdges).slice(0, MAX_EDGES).map(describeEdge),
      total_nodes: nodes.length,
      total_edges: edges.length,
    };
  },
});

function among(edges: readonly Edge[], keys: readonly number[]): Edge[] {
  const inside = new Set(keys);
  return edges.filter(
    ({ source, target }) => inside.has(keyOf(source)) && inside.has(keyOf(target)),
  );
}
