import { factOf, type PageRef, pathOf } from '../search/index/segment.ts';
import { compareText } from '../search/index/string-table.ts';
import type { Page } from '../store/context/page-sealing.ts';

export interface Edge {
  source: PageRef;
  target: PageRef;
  type: string;
}

export const keyOf = (node: PageRef): number => factOf(node, 'key');

export function otherEnd({ source, target }: Edge, key: number): PageRef {
  return keyOf(source) === key ? target : source;
}

export function compareEdges(a: Edge, b: Edge): number {
  return (
    compareText(pathOf(a.source), pathOf(b.source)) ||
    compareText(pathOf(a.target), pathOf(b.target)) ||
    compareText(a.type, b.type)
  );
}

/** How many of these edges meet at each page, by its key. */
export function countByPage(edges: readonly Edge[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const key of edges.flatMap(({ source, target }) => [keyOf(source), keyOf(target)])) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

export function neighboursOf({ key }: Page, edges: readonly Edge[]): PageRef[] {
  return uniqueNodes(edges.map((edge) => otherEnd(edge, key)));
}

export function uniqueNodes(nodes: readonly PageRef[]): PageRef[] {
  return [...new Map(nodes.map((node) => [keyOf(node), node])).values()];
}
