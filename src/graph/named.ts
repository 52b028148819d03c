import { z } from 'zod';
import { defineOperation, withScopes } from '../access/operation.ts';
import type { MemoryServices } from '../memory/commit.ts';
import { nameKey } from '../pcp/links.ts';
import { pageSummarySchema, summarize } from '../pcp/page-summary.ts';
import { pathOf } from '../search/index/segment.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { type OpenGraph, openGraph } from './open-graph.ts';

const MOST_PAGES = 10;

/** An import or a saved conversation ends a path in a hash, which nobody wants to type. */
export function withoutHash(path: string): string {
  return path.replace(/-[0-9a-f]{10}$/, '');
}

/** The pages that a person may mean by a title, or by the end of a path without its hash. */
export const findNamedPages = defineOperation({
  action: 'memory.find_named',
  input: z.object({ name: z.string().min(1).max(1000) }),
  output: z.object({ pages: z.array(pageSummarySchema) }),
  admit: withScopes('memory:read'),
  categories: ['memory'],
  async run(call, { name }, services: MemoryServices) {
    const exact = await call.records.pages.byPath(name);
    const pages = exact ? [exact] : await pagesNamed(await openGraph(call, services), name);
    call.trail.returned(pages);
    return { pages: pages.map(summarize) };
  },
});

async function pagesNamed(graph: OpenGraph, name: string): Promise<Page[]> {
  const key = nameKey(name);
  // The index knows no path without its hash, so all are tried. This spares most of them the rest.
  const lastWord = key.slice(key.lastIndexOf('-') + 1);
  const endsInName = (path: string) =>
    path.toLowerCase().includes(lastWord) &&
    [path, withoutHash(path)].some((one) => `/${nameKey(one)}`.endsWith(`/${key}`));

  const links = graph.look();
  const byPath = links.nodes().filter((node) => endsInName(pathOf(node)));
  const others = links.named(key).filter((node) => !endsInName(pathOf(node)));
  const found = await graph.read([...byPath, ...others].slice(0, MOST_PAGES));
  // A link also finds a page by a path that it has left, where a command must not act on it.
  const meant = found.filter(
    ({ path, frontmatter }) => endsInName(path) || nameKey(frontmatter.title) === key,
  );
  const current = meant.filter(({ frontmatter }) => frontmatter.lifecycle !== 'archived');
  return current.length > 0 ? current : meant;
}
