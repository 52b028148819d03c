import { lstat, readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { PcpError } from '../../pcp/errors.ts';
import { NOTE_EXTENSION } from '../../portability/formats/markdown/notes.ts';

const MAX_NOTES = 100_000;
const MAX_NAME_BYTES = 255;

const NEVER_IN_A_NAME = /^\.|[\\\p{Cc}]/u;
/** Drives, streams, devices, short aliases, and endings that Windows drops. */
const SPECIAL_ON_WINDOWS = /[:<>"|?*]|~\d|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A leading dot rules out `..`, and keeps `.obsidian`, `.git` and the like out of reach. */
function isPlainName(name: string): boolean {
  return (
    name !== '' &&
    Buffer.byteLength(name) <= MAX_NAME_BYTES &&
    !NEVER_IN_A_NAME.test(name) &&
    !(process.platform === 'win32' && SPECIAL_ON_WINDOWS.test(name))
  );
}

export const notePathSchema = z
  .string()
  .max(1000)
  .refine(
    (path) => path.split('/').every(isPlainName),
    'must lie inside the folder, such as projects/atlas.md, with no part that starts with a dot',
  )
  // A wikilink leaves the ending out.
  .transform((path) => (NOTE_EXTENSION.test(path) ? path : `${path}.md`))
  .describe('Inside the folder, such as projects/atlas.md');

/** The spelling under which some file systems take two names for one. */
export function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

export async function realFolder(folder: string): Promise<string | undefined> {
  try {
    const real = await realpath(folder);
    await readdir(real);
    return real;
  } catch {
    return undefined;
  }
}

/** A folder that is gone must not look empty, and one that became a link leads somewhere else. */
export async function requireRoot(id: string, root: string): Promise<void> {
  if ((await realFolder(root)) !== root) {
    throw new PcpError('internal', `the folder of ${id} is missing, moved or unreadable`);
  }
}

/** Where a path lies, if each folder on the way to it is a real one and no link. */
export async function locate(root: string, path: string): Promise<string | undefined> {
  let place = root;
  for (const name of path.split('/')) {
    if (!(await lstat(place).catch(() => undefined))?.isDirectory()) {
      return undefined;
    }
    place = join(place, name);
  }
  return place;
}

/** Every note's path, in order. It follows no link. */
export async function notePaths(root: string): Promise<string[]> {
  const paths: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    for (const entry of entries.filter(({ name }) => isPlainName(name))) {
      if (entry.isDirectory()) {
        folders.push(`${folder}${entry.name}/`);
      } else if (entry.isFile() && NOTE_EXTENSION.test(entry.name)) {
        paths.push(folder + entry.name);
      }
    }
    if (Math.max(paths.length, folders.length) > MAX_NOTES) {
      throw new PcpError('too_large', `the folder has over ${MAX_NOTES} notes or folders`);
    }
  }
  return paths.sort();
}
