import { sha256Of } from '../../keys/sha256.ts';
import { holdsCredential } from '../../memory/credentials.ts';
import { MAX_PATH_LENGTH, pathSchema, slugOf } from '../../pcp/names.ts';

const MAX_SEGMENT_LENGTH = 64;

/** Leaves room for the hash, for `/part-N` and for `-imported-N`. */
const STEM_LENGTH = 210;

/**
 * A valid path for any names, such as a folder's and a file's; a name may hold slashes. A valid
 * one is kept. Any other ends in a hash of the names, so that "C tips" and "C++ tips" stay apart.
 * Paths that differ only in case are left to the importer, which renames the later one.
 */
export function pathFor(...names: string[]): string {
  // macOS spells accents in file names as separate characters.
  const given = names.join('/').toWellFormed().normalize('NFC');
  // A hidden page's path can be found to be taken, so it must not spell out a secret.
  const segments = given.split('/').map((name) => (holdsCredential(name) ? '' : name));
  if (given.length <= STEM_LENGTH && isPath(segments.join('/'))) {
    return given;
  }
  const last = slugOf(segments.pop() ?? '') || 'page';
  const folders = segments.map((name) => (isPath(name) ? name : folderFor(name)));
  const stem = folders.join('/').slice(0, STEM_LENGTH - last.length);
  return [...stem.split('/'), `${last}-${sha256Of(given).slice(0, 10)}`].filter(Boolean).join('/');
}

function folderFor(name: string): string {
  return slugOf(name) || (name && `folder-${sha256Of(name).slice(0, 6)}`);
}

function isPath(text: string): boolean {
  return pathSchema.safeParse(text).success;
}

/** PCP §8.7.3 item 5. */
export function renamedPath(path: string, number: number): string {
  return suffixedPath(path, `-imported-${number}`);
}

/** Shortens the path as far as the suffix needs. */
export function suffixedPath(path: string, suffix: string): string {
  const end = Math.min(path.lastIndexOf('/') + 1 + MAX_SEGMENT_LENGTH, MAX_PATH_LENGTH);
  return path.slice(0, end - suffix.length).replace(/\/$/, '') + suffix;
}
