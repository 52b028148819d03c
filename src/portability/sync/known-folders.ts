import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Call } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';

/**
 * For a folder without state. The mount point of a missing disk looks like a new folder, and would
 * be given every page in plain text. Only a record outside the folder can tell the two apart.
 */
export async function checkNeverSynced({ records }: Call, root: string): Promise<void> {
  if (await records.syncedFolders.has(placeOf(root))) {
    throw new PcpError(
      'conflict',
      `${root} was synced before, but it or its state is gone, so nothing was changed; ` +
        'mount its disk, or add --afresh and its --bucket to start again',
    );
  }
}

export async function rememberFolder(call: Call, root: string): Promise<void> {
  const place = placeOf(root);
  if (!(await call.records.syncedFolders.has(place))) {
    await call.step(({ syncedFolders }) => syncedFolders.add(place));
  }
}

/** The same through any link, and whether or not the folder is there. */
function placeOf(folder: string): string {
  const path = resolve(folder);
  if (existsSync(path)) {
    return realpathSync.native(path);
  }
  const parent = dirname(path);
  return parent === path ? path : join(placeOf(parent), basename(path));
}
