import type { PageAddress } from '../../memory/locate.ts';

export const PROFILE_URI = 'holdall://profile';
export const PATH_TEMPLATE = 'holdall://pages/{+path}';
export const ID_TEMPLATE = 'holdall://ids/{id}';

const PAGE_URI = /^holdall:\/\/(?<by>pages|ids)\/(?<name>[^?#]+)(?:\?offset=(?<offset>\d{1,9}))?$/;

// Paths and ids hold no character that a URI must escape.
export function uriOfPath(path: string): string {
  return `holdall://pages/${path}`;
}

export function uriOfId(id: string): string {
  return `holdall://ids/${id}`;
}

/** Undefined unless the URI names a page. */
export function pageAt(uri: string): (PageAddress & { offset: number }) | undefined {
  const { by, name, offset = 0 } = PAGE_URI.exec(uri)?.groups ?? {};
  if (name === undefined) {
    return undefined;
  }
  // Clients escape these two when they fill in a template.
  const plain = name.replace(/%2F|%3A/gi, decodeURIComponent);
  return { ...(by === 'ids' ? { id: plain } : { path: plain }), offset: Number(offset) };
}
