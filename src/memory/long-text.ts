import type { Frontmatter } from '../pcp/frontmatter.ts';

// A document or conversation that outgrows one page goes on in further ones, below the first.
const CONTINUES = 'holdall:continues';

export function pathOfPart(path: string, index: number): string {
  return index === 0 ? path : `${path}/part-${index + 1}`;
}

export function titleOfPart(title: unknown, index: number): string {
  return `${String(title).slice(0, 280).toWellFormed()} (part ${index + 1})`;
}

export function relationsOfPart(path: string, index: number): Frontmatter['relations'] {
  return [{ rel: CONTINUES, target: pathOfPart(path, index - 1) }];
}

/** The path of the part before this one, if it is a later part of a long text. */
export function pathsContinuedBy({ relations = [] }: Frontmatter): string[] {
  return relations.filter(({ rel }) => rel === CONTINUES).map(({ target }) => target);
}
