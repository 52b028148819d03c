import { constants, fstatSync, realpathSync, type Stats } from 'node:fs';
import { lstat, open } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { sha256Of } from '../../keys/sha256.ts';
import { PcpError } from '../../pcp/errors.ts';
import { MAX_REQUEST_BYTES } from '../../pcp/limits.ts';
import { decodeText } from '../../portability/import/text.ts';
import { Unreadable } from '../../portability/import/unreadable.ts';
import { locate } from './paths.ts';

export const MAX_NOTE_BYTES = MAX_REQUEST_BYTES;

const { O_RDONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = constants;

export interface NoteFile {
  bytes: Buffer;
  stats: Stats;
}

/** Undefined unless a regular file lies at `path`, with no link on the way to it. */
export async function readNoteFile(root: string, path: string): Promise<NoteFile | undefined> {
  const place = await locate(root, path);
  const found = place ? await lstat(place).catch(() => undefined) : undefined;
  return found?.isFile() ? readFound(root, path) : undefined;
}

/** For a path that was just seen to be a regular file, and may have been swapped since. */
export async function readFound(root: string, path: string): Promise<NoteFile | undefined> {
  const place = join(root, path);
  const file = await open(place, O_RDONLY | O_NOFOLLOW | O_NONBLOCK).catch(explainFileError);
  try {
    const stats = fstatSync(file.fd);
    if (!stats.isFile() || !realpathSync.native(place).startsWith(join(root, sep))) {
      return undefined;
    }
    if (stats.size > MAX_NOTE_BYTES) {
      throw noteTooLarge();
    }
    return { bytes: await file.readFile(), stats };
  } finally {
    await file.close();
  }
}

export function textOf({ bytes }: NoteFile): string {
  try {
    return decodeText(bytes);
  } catch (error) {
    throw error instanceof Unreadable
      ? new PcpError('unsupported', `that note ${error.message}`)
      : error;
  }
}

export function versionOf(bytes: Buffer): string {
  return sha256Of(bytes).slice(0, 16);
}

export function noSuchNote(): PcpError {
  return new PcpError('not_found', 'no note has that path; search or list for its spelling');
}

export function noteTooLarge(): PcpError {
  return new PcpError('too_large', `a note can hold at most ${MAX_NOTE_BYTES} bytes`);
}

export function explainFileError(error: NodeJS.ErrnoException): never {
  switch (error.code) {
    case 'ENOENT':
    case 'ELOOP':
      throw noSuchNote();
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      throw new PcpError('forbidden', "the file system's permissions do not allow that");
    case 'ENAMETOOLONG':
      throw new PcpError('invalid_input', 'that path is too long for the file system');
    default:
      throw error;
  }
}
