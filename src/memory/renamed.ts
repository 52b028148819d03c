import { formerPathsOf } from '../pcp/links.ts';
import type { Draft } from './save.ts';

const MAX_FORMER_PATHS = 16;

/** Links find a page by the paths that it has had, so a move rewrites no other page. */
export function renamed({ path, body, frontmatter }: Draft, to: string): Draft {
  const { x_former_paths: _, ...others } = frontmatter;
  const known = new Set([...formerPathsOf(frontmatter), path]);
  const former = [...known].filter((one) => one.toLowerCase() !== to.toLowerCase());
  const kept = former.length > 0 && { x_former_paths: former.slice(-MAX_FORMER_PATHS) };
  return { path: to, body, frontmatter: { ...others, ...kept } };
}
