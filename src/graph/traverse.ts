import { z } from 'zod';
import { defineOperation, withScopes } from '../access/operation.ts';
import { addressKeys, requirePage } from '../memory/locate.ts';
import type { MemoryServices } from '../memory/receipt.ts';
import type { PageRef } from '../search/index/segment.ts';
import { ResultRoom } from '../search/result-room.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { type Edge, keyOf, otherEnd } from './link-graph.ts';
import {
  auditShown,
  describeEdge,
  describeNode,
  edgeSchema,
  nodeSchema,
  type OpenGraph,
  openGraph,
} from './open-graph.ts';

export const MAX_DEPTH = 5;
const MAX_NODES = 60;

export const neighbourhoodSchema = z.object({
  /** Nearest first, starting with the page itself. */
  nodes: z.array(nodeSchema.extend({ depth: z.int() })),
  edges: z.array(edgeSchema),
  truncated: z.boolean(),
});

export interface Walk {
  depth: number;
  types?: readonly string[];
}

export interface Neighbourhood {
  nodes: { page: Page; depth: number }[];
  edges: Edge[];
  truncated: boolean;
}

export const traverse = defineOperation({
  action: 'memory.traverse',
  input: z.object({
    ...addressKeys,
    depth: z.int().min(1).max(MAX_DEPTH).default(1),
    types: z.array(z.string()).max(50).optional().describe('Follow only links of these types.'),
  }),
  output: neighbourhoodSchema,
  admit: withScopes('memory:read'),
  categories: ['memory'],
  async run(call, input, services: MemoryServices) {
    const start = await requirePage(call, call.records, input);
    return describeNeighbourhood(await walkFrom(await openGraph(call, services), start, input));
  },
});

/** Follows links in both directions, for as long as there is room, and audits what it reaches. */
export async function walkFrom(
  graph: OpenGraph,
  start: Page,
  { depth, types = [] }: Walk,
  room = new ResultRoom(),
): Promise<Neighbourhood> {
  const reached = new Map([[start.key, { page: start, depth: 0 }]]);
  const edges: Edge[] = [];
  let truncated = false;

  for (let level = [start], distance = 0; level.length > 0; distance++) {
    const links = graph.look();
    const next = new Map<number, PageRef>();
    for (const page of level) {
      for (const edge of links.edgesOf(page)) {
        const other = otherEnd(edge, page.key);
        if (types.length > 0 && !types.includes(edge.type)) {
          continue;
        }
        // Each edge comes up at both its ends, and is taken at its source.
        if (keyOf(edge.source) === page.key) {
          edges.push(edge);
        }
        if (distance < depth && !reached.has(keyOf(other))) {
          next.set(keyOf(other), other);
        }
      }
    }
    const pages = await graph.read([...next.values()].slice(0, MAX_NODES - reached.size));
    level = pages.filter((page) => room.take(describeNode(page)));
    truncated ||= level.length < next.size;
    for (const page of level) {
      reached.set(page.key, { page, depth: distance + 1 });
    }
  }

  const nodes = [...reached.values()];
  const inside = edges.filter(({ target }) => reached.has(keyOf(target)));
  const shown = room.takeLeading(inside, describeEdge);
  auditShown(
    graph.call,
    nodes.map(({ page }) => page),
  );
  return { nodes, edges: shown, truncated: truncated || shown.length < inside.length };
}

export function describeNeighbourhood(found: Neighbourhood): z.infer<typeof neighbourhoodSchema> {
  return {
    nodes: found.nodes.map(({ page, depth }) => ({ ...describeNode(page), depth })),
    edges: found.edges.map(describeEdge),
    truncated: found.truncated,
  };
}
