import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { sha256Of } from '../../../keys/sha256.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { makeOwnFolder, ownPath } from './own-folder.ts';

const LOCK_NAME = /^lock-(\w+)-(\d+)-/;

/** Tells our own locks from those of a dead process that had our id, as in a container. */
const held = new Set<string>();

export interface FolderLock {
  /** False once the folder has been removed, replaced or unmounted. */
  isHeld(): boolean;
  release(): void;
}

/**
 * Each sync leaves a file of its own and then looks for others, so two can never both go ahead,
 * not even over the lock of one that crashed.
 */
export function lockFolder(root: string): FolderLock {
  makeOwnFolder(root);
  const machine = sha256Of(hostname()).slice(0, 8);
  const own = `lock-${machine}-${process.pid}-${randomUUID()}`;
  writeFileSync(ownPath(root, own), '', { flag: 'wx' });
  held.add(own);

  function release(): void {
    held.delete(own);
    rmSync(ownPath(root, own), { force: true });
  }

  for (const name of readdirSync(ownPath(root))) {
    const [, itsMachine, pid] = LOCK_NAME.exec(name) ?? [];
    if (!pid || name === own) {
      continue;
    }
    if (itsMachine !== machine || held.has(name) || isAnotherProcess(Number(pid))) {
      release();
      const advice = `if none is running, delete ${ownPath(root, name)}`;
      throw new PcpError('conflict', `another sync has this folder (process ${pid}); ${advice}`);
    }
    rmSync(ownPath(root, name), { force: true });
  }
  return { isHeld: () => existsSync(ownPath(root, own)), release };
}

function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
