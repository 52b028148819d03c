import { isJsonObject } from './json.ts';

/**
 * The hashes of all that a page was imported from, latest first. One that came in an archive keeps
 * its earlier `x_import` among the new one's `fields`.
 */
export function importHashesOf({ x_import }: { x_import?: unknown }): string[] {
  if (!isJsonObject(x_import)) {
    return [];
  }
  const { sha256, fields } = x_import;
  const earlier = isJsonObject(fields) ? importHashesOf(fields) : [];
  return typeof sha256 === 'string' ? [sha256, ...earlier] : earlier;
}
