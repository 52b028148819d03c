import { z } from 'zod';
import { defineOperation, withScopes } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { addressKeys, requirePage } from '../../memory/locate.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { Uses } from '../../store/context/page-uses.ts';
import { type Edge, neighboursOf } from '../edges.ts';
import { isBasis } from '../link-types.ts';
import { type OpenGraph, openGraph } from '../open-graph.ts';
import { type Retention, retentionOf, retentionSchema, signsOf } from './score.ts';
import type { UseCounter, UseServices } from './use-counter.ts';

const MAX_DEPENDENTS = 20;

export type GraphServices = MemoryServices & UseServices;

export const explanationSchema = retentionSchema.extend({
  /** The paths of pages that rest on this one. */
  dependents: z.array(z.string()),
  total_dependents: z.int(),
});

/** How a page stands among those that the caller can read. */
export interface Standing {
  page: Page;
  edges: Edge[];
  uses: Uses | undefined;
  retention: Retention;
}

export const explainPage = defineOperation({
  action: 'memory.explain',
  input: z.object(addressKeys),
  output: explanationSchema,
  admit: withScopes('memory:read'),
  categories: ['memory'],
  async run(call, address, services: GraphServices) {
    const page = await requirePage(call, call.records, address);
    return explain(await openGraph(call, services), services.uses, page);
  },
});

export async function explain(
  graph: OpenGraph,
  counter: UseCounter,
  page: Page,
): Promise<z.infer<typeof explanationSchema>> {
  const { retention, edges } = await standingOf(graph, counter, page);
  const dependents = neighboursOf(
    page,
    edges.filter((edge) => isBasis(edge, page.key)),
  );
  const shown = await graph.read(dependents.slice(0, MAX_DEPENDENTS));
  graph.call.trail.returned([page, ...shown]);
  return {
    ...retention,
    dependents: shown.map(({ path }) => path),
    total_dependents: dependents.length,
  };
}

export async function standingOf(
  graph: OpenGraph,
  counter: UseCounter,
  page: Page,
): Promise<Standing> {
  const [standing] = await standingsOf(graph, counter, [page]);
  if (!standing) {
    throw new PcpError('conflict', 'the page changed during this call; try again');
  }
  return standing;
}

/** Without the pages that have left the caller's view meanwhile. */
export async function standingsOf(
  graph: OpenGraph,
  counter: UseCounter,
  pages: readonly Page[],
): Promise<Standing[]> {
  const allUses = await counter.read(
    graph.call,
    pages.map(({ key }) => key),
  );
  const links = graph.look();
  return pages.flatMap((page) => {
    const node = links.nodeOf(page);
    if (!node) {
      return [];
    }
    const edges = links.edgesOf(page);
    const uses = allUses.get(page.key);
    const signs = signsOf(node, uses, neighboursOf(page, edges).length, graph.call.now);
    return { page, edges, uses, retention: retentionOf(signs) };
  });
}
