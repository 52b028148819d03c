import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../../../pcp/time.ts';
import { NOTE_EXTENSION } from '../../formats/markdown/notes.ts';
import { isHidden } from '../../import/content.ts';
import { ownPath } from './own-folder.ts';

/** FAT keeps times in steps of this length, so a second save within it may leave no trace. */
const COARSEST_TICK = 2 * SECOND;

/** Its files are another bucket's, whose readers may be fewer. */
const NESTED = 'is synced on its own';

export interface Listed {
  /** With "/" between folders. */
  name: string;
  modified: number;
  /** The same for as long as the file is unchanged. Absent while it is too fresh to tell. */
  stamp?: string;
  /** Survives a rename, on file systems that know when a file was made. */
  birth?: string;
}

export interface Listing {
  files: Listed[];
  /** Every name in use, of whatever kind. */
  names: string[];
  /** With the reason. Nothing is known of what lies at or under these names. */
  passedOver: Map<string, string>;
}

/** Follows no link, and enters no hidden folder. Synchronous calls are several times faster here. */
export function listNotes(root: string): Listing {
  const listing: Listing = { files: [], names: [], passedOver: new Map() };

  function visit(name: string): void {
    const stats = lstatSync(join(root, name));
    if (stats.isDirectory() && existsSync(ownPath(join(root, name), 'sync.json'))) {
      listing.passedOver.set(name, NESTED);
    } else if (stats.isDirectory()) {
      visitAll(`${name}/`);
    } else if (!stats.isFile()) {
      listing.passedOver.set(name, 'is a link or a device');
    } else if (NOTE_EXTENSION.test(name)) {
      listing.files.push(listed(name, stats));
    }
  }

  function visitAll(prefix: string): void {
    const names = readdirSync(join(root, prefix)).filter((name) => !isHidden(name));
    for (const name of names.sort().map((last) => prefix + last)) {
      listing.names.push(name);
      try {
        visit(name);
      } catch (error) {
        listing.passedOver.set(name, `cannot be read (${(error as NodeJS.ErrnoException).code})`);
      }
    }
  }

  visitAll('');
  return listing;
}

export function listed(name: string, stats: Stats): Listed {
  const { size, mtimeMs, ctimeMs, birthtimeMs, ino } = stats;
  const isFresh = Math.abs(Date.now() - mtimeMs) < COARSEST_TICK;
  return {
    name,
    modified: mtimeMs,
    stamp: isFresh ? undefined : `${ino} ${size} ${mtimeMs} ${ctimeMs}`,
    birth: birthtimeMs > 0 ? `${ino} ${birthtimeMs}` : undefined,
  };
}

export function nestedFoldersOf({ passedOver }: Listing): string[] {
  return [...passedOver.keys()].filter((name) => passedOver.get(name) === NESTED);
}

export function isPassedOver(listing: Listing, name: string): boolean {
  const parent = name.slice(0, Math.max(name.lastIndexOf('/'), 0));
  return listing.passedOver.has(name) || (parent !== '' && isPassedOver(listing, parent));
}
