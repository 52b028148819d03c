import { createWriteStream } from 'node:fs';
import { mkdir, readdir, rename, rm, rmdir, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { newId } from '../../keys/random.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';

/** Asks before a file is replaced. Call it before any long work. */
export async function claimFile(command: Command, file: string): Promise<void> {
  await requireParent(file);
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile()) {
    throw new UsageError(`${file} is not a file. Give a file's name, such as memory.pcp.zip.`);
  }
  if (existing) {
    await confirm(command, `This replaces ${file}.`);
  }
}

/** A folder is never replaced, since it may hold anything. */
export async function claimFolder(folder: string): Promise<void> {
  await requireParent(folder);
  const existing = await stat(folder).catch(() => undefined);
  if (existing && (!existing.isDirectory() || (await readdir(folder)).length > 0)) {
    throw new UsageError(`${folder} exists already. Give a new or empty folder.`);
  }
}

async function requireParent(path: string): Promise<void> {
  const parent = dirname(resolve(path));
  if (!(await stat(parent).catch(() => undefined))?.isDirectory()) {
    throw new UsageError(`there is no folder ${parent}. Create it first.`);
  }
}

/** The file appears whole or not at all, and only its owner can read it. */
export function saveFile(file: string, bytes: AsyncIterable<Uint8Array>): Promise<void> {
  return throughDraft(file, (draft) =>
    pipeline(bytes, createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true })),
  );
}

/** As `saveFile`, for a folder. */
export function saveFolder(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  return throughDraft(folder, async (draft) => {
    await mkdir(draft, { mode: 0o700 });
    await fill(draft);
    // Windows renames nothing onto a folder, even an empty one.
    await rmdir(folder).catch(() => {});
  });
}

async function throughDraft(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${resolve(path)}.${newId('partial')}`;
  try {
    await write(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
