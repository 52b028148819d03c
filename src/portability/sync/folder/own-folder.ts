import {
  closeSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { PcpError } from '../../../pcp/errors.ts';

const OWN_FOLDER = '.holdall';

/** Where sync keeps its state, its lock and files on their way in or out. */
export function ownPath(root: string, ...names: string[]): string {
  return join(root, OWN_FOLDER, ...names);
}

/** Makes no parent of `root`: one that is missing may be a disk that is not mounted. */
export function makeOwnFolder(root: string): void {
  for (const path of [root, ownPath(root)]) {
    try {
      mkdirSync(path, { mode: 0o700 });
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'EEXIST') {
        const advice = 'check that its parent exists, is mounted and can be written to';
        throw new PcpError('invalid_input', `cannot make ${path} (${code}); ${advice}`);
      }
    }
  }
  if (!lstatSync(ownPath(root)).isDirectory()) {
    throw new PcpError('invalid_input', `${ownPath(root)} is a file or a link; move it away`);
  }
}

export function dropDraft(root: string): void {
  rmSync(ownPath(root, 'draft'), { force: true });
}

/** Puts a text on the disk, ready to be given its name in one step. */
export function writeDraft(root: string, text: string, mode = 0o600): string {
  const draft = ownPath(root, 'draft');
  dropDraft(root);
  const descriptor = openSync(draft, 'wx', mode);
  try {
    writeFileSync(descriptor, text);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  return draft;
}
