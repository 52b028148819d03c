import { z } from 'zod';
import { isBasis, isCausal } from '../../../graph/link-types.ts';
import type { OpenGraph } from '../../../graph/open-graph.ts';
import { refOf } from '../../../memory/reference.ts';
import type { Page } from '../../../store/context/page-sealing.ts';
import { readEnds } from './answers.ts';

const LONGEST_CHAIN = 3;

export const causeSchema = z.object({ id: z.string(), summary: z.string() });

export function describeCause(page: Page): z.infer<typeof causeSchema> {
  return { id: refOf(page), summary: page.frontmatter.title };
}

export function causesOf(graph: OpenGraph, page: Page): Promise<Page[]> {
  const edges = graph.look().edgesOf(page);
  return readEnds(graph, { page, edges }, (edge) => isCausal(edge) && !isBasis(edge, page.key));
}

/** A page's first cause, then the first cause of that, and so on. It stops where it would loop. */
export async function chainOf(graph: OpenGraph, page: Page, first?: Page): Promise<Page[]> {
  const chain: Page[] = [];
  const isNew = (cause: Page) => [page, ...chain].every(({ key }) => key !== cause.key);
  for (let cause = first; cause; ) {
    chain.push(cause);
    cause = chain.length < LONGEST_CHAIN ? (await causesOf(graph, cause)).find(isNew) : undefined;
  }
  return chain;
}
