import { z } from 'zod';
import type { Frontmatter } from '../pcp/frontmatter.ts';
import { type Link, OWN_RELATION_PREFIX, typeOf } from '../pcp/links.ts';
import { type Edge, keyOf } from './edges.ts';

const PCP_RELATIONS = ['supersedes', 'contradicts', 'refines', 'about'] as const;
const OWN_RELATIONS = ['caused_by', 'supports', 'related', 'follows'] as const;

export const linkTypeSchema = z.enum([...OWN_RELATIONS, 'derived_from', ...PCP_RELATIONS]);
export type LinkType = z.infer<typeof linkTypeSchema>;

type LinkKeys = Pick<Frontmatter, 'relations' | 'derived_from'>;

/** The source of such a link rests on its target. With `supports` it is the other way round. */
const RESTS_ON_TARGET = ['caused_by', 'derived_from', 'refines', 'continues'];

/** Whether the page with this key is the one that the edge's other page rests on. */
export function isBasis(edge: Edge, key: number): boolean {
  return edge.type === 'supports'
    ? keyOf(edge.source) === key
    : RESTS_ON_TARGET.includes(edge.type) && keyOf(edge.target) === key;
}

export function isCausal({ type }: Edge): boolean {
  return type === 'supports' || RESTS_ON_TARGET.includes(type);
}

export function withLink<Keys extends LinkKeys>(keys: Keys, type: LinkType, target: string): Keys {
  const { relations = [], derived_from = [] } = keys;
  if (type === 'derived_from') {
    return { ...keys, derived_from: [...new Set([...derived_from, target])] };
  }
  const rel = OWN_RELATIONS.some((own) => own === type) ? OWN_RELATION_PREFIX + type : type;
  const isKnown = relations.some((known) => known.rel === rel && known.target === target);
  return isKnown ? keys : { ...keys, relations: [...relations, { rel, target }] };
}

export function withoutLinks(
  { relations = [], derived_from = [], ...others }: Frontmatter,
  isMeant: (link: Link) => boolean,
): Frontmatter {
  const stays = (type: string, target: string) => !isMeant({ type, target, isWikilink: false });
  const keptRelations = relations.filter(({ rel, target }) => stays(typeOf(rel), target));
  const keptSources = derived_from.filter((target) => stays('derived_from', target));
  return {
    ...others,
    ...(keptRelations.length > 0 && { relations: keptRelations }),
    ...(keptSources.length > 0 && { derived_from: keptSources }),
  };
}
