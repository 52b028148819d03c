import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Custody } from '../../access/custody.ts';
import { MINUTE } from '../../pcp/time.ts';
import { Pace } from '../../search/index/pace.ts';
import { termsOfMany } from '../../search/text/terms.ts';
import type { Connection } from '../../store/context/connection-shapes.ts';
import type { Context } from '../../store/host/contexts.ts';
import { readFound, textOf } from './note-file.ts';
import { notePaths } from './paths.ts';

const FILES_AT_ONCE = 32;
const MAX_CACHED_FOLDERS = 16;
const CACHE_TIME = 30 * MINUTE;

export interface IndexedNote {
  path: string;
  stamp: string;
  /** As " term:count term:count", far smaller than a Map. Absent if it cannot be read. */
  counts?: string;
  length: number;
  nameTerms: string[];
}

type Index = Map<string, IndexedNote>;

/** Every search looks at every file's times and size, and rereads only those that have changed. */
export class FolderIndexes {
  readonly #cache = new LRUCache<string, Index>({
    max: MAX_CACHED_FOLDERS,
    ttl: CACHE_TIME,
    ttlAutopurge: true,
  });

  constructor(private readonly custody: Custody) {}

  async notesOf(context: Context, connection: Connection, root: string): Promise<IndexedNote[]> {
    const index: Index = this.#cache.get(connection.key) ?? new Map();
    if (this.custody.allowsUnattendedUse(context)) {
      this.#cache.set(connection.key, index);
    } else {
      this.forget(connection);
    }

    await catchUp(index, root);
    return [...index.values()];
  }

  forget({ key }: Connection): void {
    this.#cache.delete(key);
  }
}

async function catchUp(index: Index, root: string): Promise<void> {
  const stamps = new Map<string, string>();
  const pace = new Pace();
  for (const path of await notePaths(root)) {
    stamps.set(path, stampOf(join(root, path)));
    if (pace.isDue) {
      await pace.rest();
    }
  }
  for (const path of index.keys()) {
    if (!stamps.has(path)) {
      index.delete(path);
    }
  }

  const stale = [...stamps].filter(([path, stamp]) => index.get(path)?.stamp !== stamp).values();
  const termsOf = termsOfMany();
  async function work(): Promise<void> {
    for (const [path, stamp] of stale) {
      index.set(path, { path, stamp, ...analyse(path, await textIfReadable(root, path), termsOf) });
    }
  }
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, work));
}

/** Sync tools set a file's modification time, but nothing can set its change time. */
function stampOf(file: string): string {
  try {
    // Directly, since a trip through the thread pool costs several times what the call does.
    const { ino, size, mtimeMs, ctimeMs } = lstatSync(file);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return 'unreadable';
  }
}

export function textIfReadable(root: string, path: string): Promise<string | undefined> {
  return readFound(root, path)
    .then((file) => file && textOf(file))
    .catch(() => undefined);
}

function analyse(
  path: string,
  text: string | undefined,
  termsOf: (text: string) => string[],
): Omit<IndexedNote, 'path' | 'stamp'> {
  const stem = path.replace(/\.\w+$/, '');
  const nameTerms = termsOf(stem.slice(stem.lastIndexOf('/') + 1));
  if (text === undefined) {
    return { length: 0, nameTerms };
  }
  const terms = termsOf(`${stem}\n${text}`);
  const tally = new Map<string, number>();
  for (const term of terms) {
    tally.set(term, (tally.get(term) ?? 0) + 1);
  }
  const counts = Array.from(tally, ([term, count]) => ` ${term}:${count}`).join('');
  return { counts, length: terms.length, nameTerms };
}

export function countIn({ counts = '' }: IndexedNote, term: string): number {
  const start = counts.indexOf(` ${term}:`);
  const digits = start + term.length + 2;
  return start < 0 ? 0 : Number.parseInt(counts.slice(digits, digits + 8), 10);
}
