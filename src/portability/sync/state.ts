import { existsSync, readFileSync, renameSync } from 'node:fs';
import { z } from 'zod';
import { refOf } from '../../memory/reference.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { sha256OfPage } from '../erasure/tombstones.ts';
import type { Hashed } from './folder/files.ts';
import { ownPath, writeDraft } from './folder/own-folder.ts';

/** A file and a page as they were when they were last in step. */
const entrySchema = z.object({
  name: z.string(),
  sha256: z.string(),
  stamp: z.string().optional(),
  birth: z.string().optional(),
  ref: z.string(),
  /** Finds that state of the page in its history, so no text is needed here. */
  updated: z.string(),
  /** What an erasure of that state leaves a tombstone for. */
  page_sha256: z.string(),
});

const stateSchema = z.object({
  format: z.literal(1),
  context: z.string(),
  bucket: z.string(),
  entries: z.array(entrySchema),
});

export type Entry = z.infer<typeof entrySchema>;
export type State = z.infer<typeof stateSchema>;

export function entryFor({ name, sha256, stamp, birth }: Hashed, page: Page): Entry {
  const { updated } = page.frontmatter;
  const page_sha256 = sha256OfPage(page);
  return { name, sha256, stamp, birth, ref: refOf(page), updated, page_sha256 };
}

/** Undefined for a folder that has never been synced. */
export function readState(root: string): State | undefined {
  const path = ownPath(root, 'sync.json');
  try {
    return stateSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    const { code = 'damaged, or from a later Holdall' } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') {
      return undefined;
    }
    const message =
      code === 'ENOTDIR'
        ? `${root} is not a folder`
        : `cannot read ${path} (${code}); delete it and add --afresh, which loses no text`;
    throw new PcpError('invalid_input', message);
  }
}

/**
 * Written in one step, and after the changes that it records. Those that a crash leaves out look
 * like the same change made on both sides.
 */
export function writeState(root: string, state: State): void {
  const path = ownPath(root, 'sync.json');
  const text = JSON.stringify(state);
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    renameSync(writeDraft(root, text), path);
  }
}
