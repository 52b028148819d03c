import type { Frontmatter } from './frontmatter.ts';
import type { JsonObject } from './json.ts';
import { wikilinksIn } from './wikilinks.ts';

/** PCP knows four relations, and wants a prefix on any other (§5.2.1). */
export const OWN_RELATION_PREFIX = 'holdall:';
export const WIKILINK_TYPE = 'links_to';

/** Further wikilinks stay in a page's text, but make no edge. */
const MAX_WIKILINKS = 1000;

export interface Link {
  /** A relation's name without our own prefix, `derived_from` or `links_to`. */
  type: string;
  /** A path, or whatever a wikilink calls the page. */
  target: string;
  isWikilink: boolean;
}

interface LinkedPage {
  path: string;
  frontmatter: Frontmatter;
  body: string;
}

export function linksOf({ frontmatter, body }: LinkedPage): Link[] {
  const { relations = [], derived_from = [] } = frontmatter;
  const names = [...new Set(wikilinksIn(body).map(({ name }) => name))].slice(0, MAX_WIKILINKS);
  return [
    ...relations.map(({ rel, target }) => ({ type: typeOf(rel), target, isWikilink: false })),
    ...derived_from.map((target) => ({ type: 'derived_from', target, isWikilink: false })),
    ...names.map((target) => ({ type: WIKILINK_TYPE, target, isWikilink: true })),
  ];
}

export function typeOf(rel: string): string {
  return rel.startsWith(OWN_RELATION_PREFIX) ? rel.slice(OWN_RELATION_PREFIX.length) : rel;
}

/** What a link may call a page: its title, and each path that it has had, whole or its last part. */
export function namesOf({ path, frontmatter }: Omit<LinkedPage, 'body'>): string[] {
  const paths = [path, ...formerPathsOf(frontmatter)];
  const lastParts = paths.map((one) => one.slice(one.lastIndexOf('/') + 1));
  return [...new Set([...paths, ...lastParts, frontmatter.title].map(nameKey))];
}

/** The same for `Garden Plan`, `garden-plan` and `garden_plan.md`. */
export function nameKey(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/\.md$/, '')
    .replace(/[\s_-]+/g, '-');
}

export function formerPathsOf({ x_former_paths }: JsonObject): string[] {
  const paths: unknown[] = Array.isArray(x_former_paths) ? x_former_paths : [];
  return paths.filter((path) => typeof path === 'string');
}

export function isPinned({ x_pinned }: JsonObject): boolean {
  return x_pinned === true;
}
