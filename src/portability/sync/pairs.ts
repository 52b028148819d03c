import { refOf } from '../../memory/reference.ts';
import { importHashesOf } from '../../pcp/import-hashes.ts';
import { partitionOf } from '../../pcp/page-summary.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { pathOfNote } from '../formats/markdown/notes.ts';
import { type Bucket, type Found, findByRef, type Selection } from './bucket.ts';
import { isPassedOver } from './folder/listing.ts';
import type { NoteFile, Scan } from './scan.ts';
import type { Entry } from './state.ts';

/** One note: as it was last synced, as a file and as a page. Any of them can be missing. */
export interface Pair {
  entry?: Entry;
  file?: NoteFile;
  found?: Found;
}

export interface Pairing {
  /** Entries that call for nothing. */
  settled: Entry[];
  pairs: Pair[];
}

export async function pairUp(
  records: ContextRecords,
  { partition }: Selection,
  entries: readonly Entry[],
  scan: Scan,
  { times, opened }: Bucket,
): Promise<Pairing> {
  const pairing: Pairing = { settled: [], pairs: [] };
  const strays = new Set(scan.files);
  const files = followFiles(entries, strays);
  const find = async (ref: string) => {
    const page = opened.get(ref);
    return page ? { page, isDeleted: false } : findByRef(records, ref);
  };

  for (const entry of entries) {
    const file = files.get(entry);
    const isSame = file?.name === entry.name && file.sha256 === entry.sha256;
    if (isSame && times.get(entry.ref) === Date.parse(entry.updated)) {
      pairing.settled.push({ ...entry, stamp: file.stamp, birth: file.birth });
    } else if (!file && isPassedOver(scan, entry.name)) {
      pairing.settled.push(entry);
    } else {
      pairing.pairs.push({ entry, file, found: await find(entry.ref) });
    }
  }

  const taken = new Set(entries.map(({ ref }) => ref));
  const unclaimed = () => [...opened.values()].filter((page) => !taken.has(refOf(page)));
  const byOrigin = new Map(unclaimed().flatMap(originsOf));
  const clues = [
    (file: NoteFile) => byOrigin.get(`${pathOfNote(file.name)} ${file.sha256}`),
    (file: NoteFile) => byOrigin.get(`${pathOfNote(file.name)} ${file.note?.id}`),
    (file: NoteFile) => file.note?.id,
    (file: NoteFile) => byOrigin.get(pathOfNote(file.name).toLowerCase()),
  ];
  for (const clue of clues) {
    for (const file of strays) {
      const ref = clue(file);
      const found = ref && !taken.has(ref) && (await find(ref));
      // A file that was brought over from another bucket's folder is a new page here.
      if (found && partitionOf(found.page.frontmatter) === partition) {
        pairing.pairs.push({ file, found });
        taken.add(ref);
        strays.delete(file);
      }
    }
  }

  const newPages = unclaimed().map((page) => ({ found: { page, isDeleted: false } }));
  const newFiles = [...strays].map((file) => ({ file }));
  return { ...pairing, pairs: [...pairing.pairs, ...newFiles, ...newPages] };
}

/** What ties a page to a file that no state knows of, as after an import or a crash. */
function originsOf(page: Page): [string, string][] {
  const { path, frontmatter } = page;
  const wanted = frontmatter.x_import?.path ?? path;
  const imports = importHashesOf(frontmatter).map((sha256) => `${wanted} ${sha256}`);
  const origins = [path.toLowerCase(), `${path} ${refOf(page)}`, ...imports];
  return origins.map((origin) => [origin, refOf(page)]);
}

/** Finds each entry's file, wherever it has moved, and takes it out of `strays`. */
function followFiles(entries: readonly Entry[], strays: Set<NoteFile>): Map<Entry, NoteFile> {
  const files = new Map<Entry, NoteFile>();

  type Clue<T> = (side: T) => string | undefined;
  function matchBy(ofEntry: Clue<Entry>, ofFile: Clue<NoteFile>): void {
    const candidates = new Map([...strays].map((file) => [ofFile(file), file]));
    candidates.delete(undefined);
    for (const entry of entries) {
      const file = files.has(entry) ? undefined : candidates.get(ofEntry(entry));
      if (file && strays.delete(file)) {
        files.set(entry, file);
      }
    }
  }

  // The surest first. An editor that saves by replacing a file gives it a new birth.
  const clues: Clue<Entry | NoteFile>[] = [
    ({ name, sha256 }) => `${sha256} ${name}`,
    ({ birth }) => birth,
    ({ name }) => name,
    ({ sha256 }) => sha256,
  ];
  for (const clue of clues) {
    matchBy(clue, clue);
  }
  matchBy(
    ({ ref }) => ref,
    ({ note }) => note?.id,
  );
  return files;
}
