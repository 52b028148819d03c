import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { sha256Of } from '../../../keys/sha256.ts';
import { MAX_PAGE_BYTES } from '../../../pcp/limits.ts';
import { Unreadable } from '../../import/unreadable.ts';
import { type Listed, listed, listNotes } from './listing.ts';
import { dropDraft, ownPath, writeDraft } from './own-folder.ts';

/** A full page in UTF-16, with room for its frontmatter and carriage returns. */
const MAX_FILE_BYTES = 5 * MAX_PAGE_BYTES;

export interface Hashed extends Listed {
  sha256: string;
}

export function beingSaved(): Unreadable {
  return new Unreadable('is being saved. The next sync takes it');
}

export function readFile(root: string, name: string): Buffer {
  const descriptor = fs.openSync(join(root, name), fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW);
  try {
    if (fs.fstatSync(descriptor).size > MAX_FILE_BYTES) {
      throw new Unreadable(`is larger than a page's ${MAX_PAGE_BYTES} bytes. Split it`);
    }
    return fs.readFileSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function createFile(root: string, name: string, text: string): Hashed {
  return publish(root, name, writeDraft(root, text), text);
}

export function replaceFile(root: string, file: Hashed, text: string): Hashed {
  const draft = writeDraft(root, text, fs.lstatSync(join(root, file.name)).mode);
  return withFileAside(root, file, () => publish(root, file.name, draft, text));
}

export function removeFile(root: string, file: Hashed): void {
  withFileAside(root, file, () => undefined);
  removeEmptyParents(root, file.name);
}

export function moveFile(root: string, file: Hashed, name: string): Hashed {
  const from = inside(root, file.name);
  const to = inside(root, name);
  const holder = fs.lstatSync(to, { throwIfNoEntry: false });
  // Where case is ignored, a file is found under its own new spelling.
  if (holder && holder.ino !== fs.lstatSync(from).ino) {
    throw beingSaved();
  }
  fs.renameSync(from, to);
  removeEmptyParents(root, file.name);
  return { ...file, name, stamp: undefined };
}

/** Puts back what was set aside and never dealt with, be it for a save or for a crash. */
export function recoverFiles(root: string): void {
  const aside = ownPath(root, 'aside');
  const isThere = fs.lstatSync(aside, { throwIfNoEntry: false })?.isDirectory();
  for (const file of isThere ? listNotes(aside).files : []) {
    const [expected, ...segments] = file.name.split('/');
    const name = segments.join('/');
    const path = join(aside, file.name);
    if (!place(path, inside(root, name)) && sha256Of(fs.readFileSync(path)) !== expected) {
      fs.renameSync(path, inside(root, name.replace(/\.\w+$/, ` (saved ${Date.now()})$&`)));
    }
  }
  fs.rmSync(aside, { recursive: true, force: true });
  dropDraft(root);
}

/**
 * Checking a file and then overwriting it would lose a save that falls in between. So it is moved
 * out of every editor's reach first, and dropped only if it is still what the sync has read.
 */
function withFileAside<T>(root: string, file: Hashed, work: () => T): T {
  const aside = ownPath(root, 'aside', file.sha256, file.name);
  const checkUnchanged = () => {
    if (sha256Of(fs.readFileSync(aside)) !== file.sha256) {
      throw beingSaved();
    }
  };
  try {
    // By itself first, so that it fails if the disk has gone, and does not make the folder anew.
    fs.mkdirSync(ownPath(root, 'aside'));
    fs.mkdirSync(dirname(aside), { recursive: true });
    fs.renameSync(inside(root, file.name), aside);
    checkUnchanged();
    const result = work();
    checkUnchanged();
    fs.rmSync(aside);
    return result;
  } finally {
    recoverFiles(root);
  }
}

function publish(root: string, name: string, draft: string, text: string): Hashed {
  const stats = fs.lstatSync(draft);
  if (!place(draft, inside(root, name))) {
    throw beingSaved();
  }
  return { ...listed(name, stats), stamp: undefined, sha256: sha256Of(text) };
}

/** Moves a file, unless the new name is taken. */
function place(from: string, to: string): boolean {
  try {
    fs.linkSync(from, to);
  } catch {
    if (fs.lstatSync(to, { throwIfNoEntry: false })) {
      return false;
    }
    // This file system has no hard links.
    fs.renameSync(from, to);
  }
  fs.rmSync(from, { force: true });
  return true;
}

/** The path for a name, with its folders made, none of which is a link. */
function inside(root: string, name: string): string {
  let folder = root;
  for (const segment of name.split('/').slice(0, -1)) {
    folder = join(folder, segment);
    const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (!stats) {
      fs.mkdirSync(folder, { mode: 0o700 });
    } else if (!stats.isDirectory()) {
      throw new Unreadable('cannot be written: a link or a file has the name of its folder');
    }
  }
  return join(root, name);
}

/** A folder's name can tell what an erased page was about. */
function removeEmptyParents(root: string, name: string): void {
  try {
    for (let folder = dirname(name); folder !== '.'; folder = dirname(folder)) {
      fs.rmdirSync(join(root, folder));
    }
  } catch {
    // It holds something else.
  }
}
