import { z } from 'zod';
import type { PageRef } from '../../search/index/segment.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { keyOf, uniqueNodes } from '../edges.ts';
import type { LinkGraph } from '../link-graph.ts';
import type { OpenGraph } from '../open-graph.ts';
import { best, byWords } from './candidates.ts';
import { mayConflict, overlapOf, wordingOf } from './compare.ts';

const MIN_OVERLAP = 0.5;

export const likenessSchema = z.object({
  reason: z.enum(['same_name', 'similar_words', 'similar_meaning', 'marked']),
  may_conflict: z.boolean(),
});

export type Lookalike = z.infer<typeof likenessSchema> & { page: Page };

export interface Sample {
  path: string;
  title: string;
  body: string;
}

/** Where to look, as of now: it is used up before anything is awaited. */
export interface Scope {
  links: LinkGraph;
  isWanted(node: PageRef): boolean;
  /** Pages that are already known to mean much the same. */
  close?: readonly PageRef[];
}

/** The index names a few candidates, and their text decides. Possible conflicts come first. */
export async function findLookalikes(
  graph: OpenGraph,
  { path, title, body }: Sample,
  { links, isWanted, close = [] }: Scope,
): Promise<Lookalike[]> {
  const wording = wordingOf(title, body);
  const namesakes = best(
    uniqueNodes([...links.named(title), ...links.named(path)]).filter(isWanted),
  );
  const candidates = uniqueNodes([
    ...namesakes,
    ...byWords(links.mask, wording.terms, isWanted),
    ...close,
  ]);

  const lookalikes = (await graph.read(candidates)).flatMap((page): Lookalike[] => {
    const other = wordingOf(page.frontmatter.title, page.body);
    const may_conflict = mayConflict(wording, other);
    const isIn = (nodes: readonly PageRef[]) => nodes.some((node) => keyOf(node) === page.key);
    if (isIn(namesakes)) {
      return [{ page, reason: 'same_name', may_conflict }];
    }
    if (may_conflict || overlapOf(wording, other) >= MIN_OVERLAP) {
      return [{ page, reason: 'similar_words', may_conflict }];
    }
    return isIn(close) ? [{ page, reason: 'similar_meaning', may_conflict }] : [];
  });
  return lookalikes.sort((a, b) => Number(b.may_conflict) - Number(a.may_conflict));
}
