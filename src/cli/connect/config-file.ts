import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ConfigProblem } from './config-format.ts';

const BYTE_ORDER_MARK = '\uFEFF';
const BACKUP_SUFFIX = '.holdall-backup-';
const OWNER_ONLY = 0o600;

/** A client's config as it was read. One that does not exist yet has no bytes. */
export interface ConfigFile {
  path: string;
  bytes: Buffer | undefined;
  /** Without any byte-order mark. */
  text: string;
}

export function readConfig(path: string): ConfigFile {
  const bytes = bytesOf(path);
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) {
    throw new ConfigProblem('is not saved as UTF-8');
  }
  return { path, bytes, text: bytes?.toString().replace(/^\uFEFF/, '') ?? '' };
}

/** Replaces the file in one step, and gives the path of its backup, if there was a file. */
export function writeConfig(
  { path, bytes }: ConfigFile,
  text: string,
  { holdsSecrets = false } = {},
): string | undefined {
  const mark = bytes?.toString().startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  let draft: string | undefined;
  try {
    const target = followLinks(path);
    const old = bytes && fs.statSync(target);
    if (old) {
      // A rename would replace even a read-only file.
      fs.accessSync(target, fs.constants.W_OK);
    }
    fs.mkdirSync(dirname(target), { recursive: true });
    draft = `${target}.${randomUUID()}.tmp`;
    createFile(draft, mark + text, old);
    if (old) {
      fs.chmodSync(draft, old.mode & (holdsSecrets ? 0o700 : 0o777));
    }
    const backup = bytes && backUp(path, bytes, old);
    if (String(bytesOf(path)) !== String(bytes)) {
      throw new ConfigProblem('has just been changed by another program');
    }
    fs.renameSync(draft, target);
    return backup;
  } catch (error) {
    if (draft) {
      fs.rmSync(draft, { force: true });
    }
    const { code } = error as NodeJS.ErrnoException;
    throw code ? new ConfigProblem(`cannot be written (${code})`) : error;
  }
}

function bytesOf(path: string): Buffer | undefined {
  try {
    return fs.readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') {
      return undefined;
    }
    throw new ConfigProblem(`cannot be read (${code})`);
  }
}

/** Also a link whose target does not exist yet. A loop has failed the read before. */
function followLinks(path: string): string {
  return fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
    ? followLinks(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)))
    : path;
}

/** The backups of a config in which this text occurs. */
export function backupsWith(path: string, text: string): string[] {
  const folder = dirname(path);
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => name.startsWith(basename(path) + BACKUP_SUFFIX))
    .map((name) => join(folder, name))
    .filter((backup) => bytesOf(backup)?.includes(text));
}

/** Never over an earlier backup, which may be the only copy of the original. */
function backUp(path: string, bytes: Buffer, owner: fs.Stats | undefined): string {
  for (let number = 1; ; number++) {
    const backup = path + BACKUP_SUFFIX + number;
    if (!fs.existsSync(backup)) {
      createFile(backup, bytes, owner);
      return backup;
    }
  }
}

function createFile(path: string, content: string | Buffer, owner: fs.Stats | undefined): void {
  fs.writeFileSync(path, content, { flag: 'wx', mode: OWNER_ONLY, flush: true });
  // Under sudo, the file would otherwise pass to root.
  if (owner && process.getuid?.() === 0) {
    fs.chownSync(path, owner.uid, owner.gid);
  }
}
