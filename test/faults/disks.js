// Each disk has a `folder`, and runs an action `whileFull`.
import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tempFolder } from '../support/places.js';
import { intercepting } from './driver.js';

/** SQLite's own limit on a file's size, which it reports as it does a full disk. */
export function cappedDisk() {
  async function whileFull(action) {
    const capped = new Set();
    function cap(_text, connection) {
      if (!capped.has(connection)) {
        capped.add(connection);
        connection.pragma('max_page_count = 1');
      }
    }
    const result = await intercepting(cap, action);
    for (const connection of [...capped].filter(({ open }) => open)) {
      connection.pragma('max_page_count = 1000000');
    }
    return result;
  }
  return { folder: tempFolder(), whileFull };
}

/** A file system of 16 MB. It takes Linux and root, so only the long run uses it. */
export function smallDisk() {
  const folder = tempFolder();
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', folder]);
  onTestFinished(() => execFileSync('umount', ['--lazy', folder]));

  async function whileFull(action, bytesLeft = 0) {
    const ballast = join(folder, 'ballast');
    const { bavail, bsize } = statfsSync(folder);
    appendFileSync(ballast, Buffer.alloc(bavail * bsize - bytesLeft));
    return action().finally(() => rmSync(ballast));
  }
  return { folder, whileFull };
}
