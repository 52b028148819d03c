import type { Page } from '../store/context/page-sealing.ts';
import type { PageAddress } from './locate.ts';

/** Names a page in one string. A restored page may have no id, and no id starts with a slash. */
export function refOf({ frontmatter, path }: Page): string {
  return frontmatter.id ?? `/${path}`;
}

export function addressOfRef(ref: string): PageAddress {
  return ref.startsWith('/') ? { path: ref.slice(1) } : { id: ref };
}
