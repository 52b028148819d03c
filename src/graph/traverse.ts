import { z } from 'zod';
import { defineOperation, withScopes } from '../access/operation.ts';
import type { MemoryServices } from '../memory/commit.ts';
import { addressKeys, requirePage } from '../memory/locate.ts';
import type { PageRef } from '../search/index/segment.ts';
import { ResultRoom } from '../search/result-room.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { type Edge, keyOf, otherEnd } from './edges.ts';
import type { LinkGraph } from './link-graph.ts';
import {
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
  follows?(type: string): boolean;
}

export interface Neighbourhood {
  nodes: { page: Page; depth: number }[];
  edges: Edge[];
  truncated: boolean;
}

interface Step {
  edge: Edge;
  node: PageRef;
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
  async run(call, { depth, types = [], ...address }, services: MemoryServices) {
    const start = await requirePage(call, call.records, address);
    const follows = (type: string) => types.length === 0 || types.includes(type);
    return describeNeighbourhood(
      await walkFrom(await openGraph(call, services), start, { depth, follows }),
    );
  },
});

/** Follows links in both directions, for as long as there is room, and audits what it reaches. */
export async function walkFrom(
  graph: OpenGraph,
  start: Page,
  { depth, follows = () => true }: Walk,
  room = new ResultRoom(),
): Promise<Neighbourhood> {
  const reached = new Map([[start.key, { page: start, depth: 0 }]]);
  const met = new Map<string, Edge>();
  const taken = new Set<string>();
  let truncated = false;

  for (let level = [start], distance = 1; level.length > 0; distance++) {
    const steps = stepsFrom(graph.look(), level).filter(({ edge }) => follows(edge.type));
    const next = new Map<number, Step>();
    for (const step of steps) {
      if (reached.has(keyOf(step.node))) {
        met.set(nameOf(step.edge), step.edge);
      } else if (distance <= depth && !next.has(keyOf(step.node))) {
        next.set(keyOf(step.node), step);
      }
    }
    const nearest = [...next.values()].slice(0, MAX_NODES - reached.size);
    level = [];
    for (const page of await graph.read(nearest.map(({ node }) => node))) {
      const { edge } = next.get(page.key) as Step;
      // A page is shown only together with the link that led to it.
      if (room.take([describeNode(page), describeEdge(edge)])) {
        reached.set(page.key, { page, depth: distance });
        met.set(nameOf(edge), edge);
        taken.add(nameOf(edge));
        level.push(page);
      }
    }
    truncated ||= level.length < next.size;
  }

  const nodes = [...reached.values()];
  const edges = [...met.values()].filter(
    (edge) => taken.has(nameOf(edge)) || room.take(describeEdge(edge)),
  );
  graph.call.trail.returned(nodes.map(({ page }) => page));
  return { nodes, edges, truncated: truncated || edges.length < met.size };
}

function stepsFrom(links: LinkGraph, pages: readonly Page[]): Step[] {
  return pages.flatMap((page) =>
    links.edgesOf(page).map((edge) => ({ edge, node: otherEnd(edge, page.key) })),
  );
}

function nameOf({ source, type, target }: Edge): string {
  return `${keyOf(source)} ${type} ${keyOf(target)}`;
}

export function describeNeighbourhood(found: Neighbourhood): z.infer<typeof neighbourhoodSchema> {
  return {
    nodes: found.nodes.map(({ page, depth }) => ({ ...describeNode(page), depth })),
    edges: found.edges.map(describeEdge),
    truncated: found.truncated,
  };
}
