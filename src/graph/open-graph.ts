import { z } from 'zod';
import type { Call } from '../access/operation.ts';
import type { MemoryServices } from '../memory/commit.ts';
import { isPinned } from '../pcp/links.ts';
import { pageSummarySchema, summarize } from '../pcp/page-summary.ts';
import { type Filters, selectionFor } from '../search/filters.ts';
import { factOf, type PageRef, pathOf } from '../search/index/segment.ts';
import type { OpenIndex } from '../search/open-index.ts';
import { buildMask } from '../search/ranking/mask.ts';
import { readIndexed } from '../search/read-indexed.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { type Edge, keyOf } from './edges.ts';
import { LinkGraph } from './link-graph.ts';

export const nodeSchema = pageSummarySchema.extend({ pinned: z.boolean() });
export const edgeSchema = z.object({ source: z.string(), target: z.string(), type: z.string() });

/** One caller's way to the graph, across any number of `await`s. */
export class OpenGraph {
  constructor(
    readonly call: Call,
    readonly open: OpenIndex,
    private readonly filters: Filters,
  ) {}

  look(): LinkGraph {
    return new LinkGraph(buildMask(this.open.index, selectionFor(this.call, this.filters)));
  }

  /** In their order, without those that have changed or gone meanwhile. */
  async read(nodes: readonly PageRef[]): Promise<Page[]> {
    const hits = nodes.map((node) => ({ key: keyOf(node), version: factOf(node, 'version') }));
    const { found } = await readIndexed(this.call, this.open, () => ({ hits }));
    return found.map(({ page }) => page);
  }
}

/** Archived pages stay in the graph: they are what an amended page points back to. */
export async function openGraph(
  call: Call,
  { search }: MemoryServices,
  filters: Filters = { include_archived: true },
): Promise<OpenGraph> {
  return new OpenGraph(call, await search.indexFor(call), filters);
}

export function describeNode(page: Page): z.infer<typeof nodeSchema> {
  return { ...summarize(page), pinned: isPinned(page.frontmatter) };
}

export function describeEdge({ source, target, type }: Edge): z.infer<typeof edgeSchema> {
  return { source: pathOf(source), target: pathOf(target), type };
}
