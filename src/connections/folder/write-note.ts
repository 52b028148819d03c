import { isUtf8 } from 'node:buffer';
import { constants } from 'node:fs';
import { access, type FileHandle, lstat, mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { PcpError } from '../../pcp/errors.ts';
import { MINUTE } from '../../pcp/time.ts';
import {
  explainFileError,
  MAX_NOTE_BYTES,
  type NoteFile,
  noSuchNote,
  noteTooLarge,
  readNoteFile,
  versionOf,
} from './note-file.ts';
import { folded } from './paths.ts';

const POLL_MS = 20;

export interface NoteChange {
  path: string;
  text: string;
  append: boolean;
  expected_version?: string;
}

/** The note is the old one or the new one at every instant, and is on disk before this returns. */
export async function writeNote(root: string, change: NoteChange, signal: AbortSignal) {
  const { path, expected_version } = change;
  if (expected_version && !(await readNoteFile(root, path))) {
    throw noSuchNote();
  }
  try {
    const place = await makeRoom(root, path);
    const draft = join(dirname(place), `.holdall-${versionOf(Buffer.from(folded(path)))}.tmp`);
    const file = await claim(draft, signal);
    try {
      const before = await readNoteFile(root, path);
      const bytes = compose(before, change);
      if (before) {
        await access(place, constants.W_OK);
        // Before it holds anything, or others could read a private note in its draft.
        await file.chmod(before.stats.mode);
      }
      await file.writeFile(bytes);
      await file.sync();
      await file.close();
      signal.throwIfAborted();
      await checkUntouched(root, path, before);
      await rename(draft, place);
      await syncFolder(dirname(place));
      return { path, version: versionOf(bytes), created: !before };
    } catch (error) {
      await file.close();
      await rm(draft, { force: true });
      throw error;
    }
  } catch (error) {
    return explainFileError(error as NodeJS.ErrnoException);
  }
}

/** Makes the folders on the way, and refuses a way through anything but folders to a plain file. */
async function makeRoom(root: string, path: string): Promise<string> {
  const names = path.split('/');
  let place = root;
  for (const [index, name] of names.entries()) {
    const isNote = index === names.length - 1;
    const entries = await readdir(place, { withFileTypes: true });
    const entry = entries.find((other) => other.name === name);
    if (!entry && entries.some((other) => folded(other.name) === folded(name))) {
      throw new PcpError(
        'conflict',
        'that path exists in another case or spelling; list to see it',
      );
    }
    if (entry && !(isNote ? entry.isFile() : entry.isDirectory())) {
      throw new PcpError('conflict', 'that path leads through a link, or to what is not a note');
    }
    place = join(place, name);
    if (!entry && !isNote) {
      await mkdir(place, { recursive: true });
    }
  }
  return place;
}

/** A note has one draft, which is thereby also its lock among all of Holdall's processes. */
async function claim(draft: string, signal: AbortSignal): Promise<FileHandle> {
  for (;;) {
    try {
      return await open(draft, 'wx');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') {
        throw error;
      }
    }
    const other = await lstat(draft).catch(() => undefined);
    if (other && Date.now() - other.mtimeMs > MINUTE) {
      await rm(draft, { force: true });
    }
    await delay(POLL_MS, undefined, { signal });
  }
}

function compose(before: NoteFile | undefined, change: NoteChange): Buffer {
  const { text, append, expected_version } = change;
  if (expected_version && expected_version !== (before && versionOf(before.bytes))) {
    throw changedMeanwhile();
  }
  if (before && !expected_version && !append) {
    throw new PcpError(
      'conflict',
      'that note exists; append to it, or read it and give its version as expected_version',
    );
  }
  if (before && append && (!isUtf8(before.bytes) || before.bytes.includes(0))) {
    throw new PcpError('unsupported', 'that note is not UTF-8; read it and replace it instead');
  }

  const old = before?.bytes.toString() ?? '';
  const kept = append ? old : '';
  const added = kept === '' || kept.endsWith('\n') ? text : `\n${text}`;
  const bytes = Buffer.from(
    kept + (old.includes('\r\n') ? added.replace(/\r?\n/g, '\r\n') : added),
  );
  if (bytes.length > MAX_NOTE_BYTES) {
    throw noteTooLarge();
  }
  return bytes;
}

/** An editor takes no lock, so the last look comes after the slow part, just before the swap. */
async function checkUntouched(root: string, path: string, before?: NoteFile): Promise<void> {
  const now = await readNoteFile(root, path);
  const isUntouched = before ? now?.bytes.equals(before.bytes) : now === undefined;
  if (!isUntouched) {
    throw changedMeanwhile();
  }
}

function changedMeanwhile(): PcpError {
  return new PcpError('conflict', 'that note has been edited since; read it again');
}

/** Windows and some file systems cannot. */
async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder).catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close().catch(() => {});
}
