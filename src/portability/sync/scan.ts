import { setTimeout as sleep } from 'node:timers/promises';
import { sha256Of } from '../../keys/sha256.ts';
import { invalid } from '../import/unreadable.ts';
import { beingSaved, type Hashed, readFile } from './folder/files.ts';
import { type Listed, type Listing, listNotes } from './folder/listing.ts';
import { type Note, readNote } from './note.ts';
import type { Entry } from './state.ts';

export interface NoteFile extends Hashed {
  /** Present if it is not as the last sync left it under this name. */
  note?: Note;
  /** Instead of `note`. Such a file can still be known as a page's, and be erased. */
  problem?: string;
}

export interface Scan extends Listing {
  files: NoteFile[];
}

/** Reads only the files that may have changed, and none that changed in the last `quietMs`. */
export async function scanFolder(
  root: string,
  entries: readonly Entry[],
  quietMs: number,
): Promise<Scan> {
  const isBusy = ({ modified }: Listed) => Math.abs(Date.now() - modified) < quietMs;
  let listing = listNotes(root);
  if (listing.files.some(isBusy)) {
    await sleep(quietMs + 20);
    listing = listNotes(root);
  }

  const busy = new Set(listing.files.filter(isBusy));
  const known = new Map(entries.map((entry) => [entry.name, entry]));
  const files: NoteFile[] = [];
  for (const file of listing.files) {
    try {
      const read = hash(root, file, known.get(file.name));
      files.push(
        busy.has(file) ? { ...read, note: undefined, problem: beingSaved().message } : read,
      );
    } catch (cause) {
      listing.passedOver.set(file.name, reasonFor(cause));
    }
  }
  return { ...listing, files };
}

function hash(root: string, file: Listed, entry: Entry | undefined): NoteFile {
  if (entry?.stamp && entry.stamp === file.stamp) {
    return { ...file, sha256: entry.sha256 };
  }
  const bytes = readFile(root, file.name);
  const hashed = { ...file, sha256: sha256Of(bytes) };
  try {
    return hashed.sha256 === entry?.sha256 ? hashed : { ...hashed, note: readNote(bytes) };
  } catch (cause) {
    return { ...hashed, problem: reasonFor(cause) };
  }
}

/** For a file that has not changed, where what it says is needed all the same. */
export function withItsNote(root: string, file: NoteFile): NoteFile {
  try {
    return hash(root, file, undefined);
  } catch (cause) {
    return { ...file, problem: reasonFor(cause) };
  }
}

function reasonFor(cause: unknown): string {
  return invalid('', cause).message ?? '';
}
