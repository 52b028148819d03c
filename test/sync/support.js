import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { deletePage } from '../../src/memory/delete-page.ts';
import { movePage } from '../../src/memory/move-page.ts';
import { readPage } from '../../src/memory/read-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { createErasure } from '../../src/portability/erasure/operations.ts';
import { syncFolder } from '../../src/portability/sync/sync-folder.ts';
import { ownerOf } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { tempFolder } from '../support/places.js';

export async function startSynced(database) {
  const holdall = await startHoldall({ database });
  return { holdall, ...sidesOf(holdall, tempFolder()) };
}

/** What a person does to a bucket and to its folder. */
export function sidesOf(holdall, folder, bucket = 'default') {
  const { asOwner, host } = holdall;
  const at = (name) => join(folder, name);
  const sync = (more) => asOwner(syncFolder, { folder, quiet_ms: 0, ...more });
  const glance = async (look) => host.runner.glance(await ownerOf(host, host.firstContextId), look);

  function makeRoom(name) {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    return at(name);
  }

  /** Names and texts, with those under `.holdall` only if asked for. */
  function files({ hidden = false } = {}) {
    const names = fs
      .readdirSync(folder, { recursive: true })
      .map((name) => name.replaceAll('\\', '/'))
      .filter((name) => (hidden || !name.startsWith('.')) && fs.lstatSync(at(name)).isFile());
    return Object.fromEntries(
      names.sort().map((name) => [name, fs.readFileSync(at(name), 'utf8')]),
    );
  }

  async function pages() {
    const all = await glance(({ records }) => records.pages.walk({ partition: bucket }, 0, 1000));
    return Object.fromEntries(all.map(({ path, body }) => [path, body]));
  }

  return {
    folder,
    at,
    sync,
    glance,
    files,
    pages,
    changes: async (more) =>
      (await sync(more)).changes.map((one) => `${one.change} ${one.file}`).sort(),
    save: (name, content) => fs.writeFileSync(makeRoom(name), content),
    append: (name, text) => fs.appendFileSync(at(name), text),
    rename: (name, to) => fs.renameSync(at(name), makeRoom(to)),
    unlink: (name) => fs.rmSync(at(name), { recursive: true }),
    write: (path, body, more) => asOwner(writePage, { path, body, ...more }),
    read: (path, more) => asOwner(readPage, { path, ...more }),
    move: (path, terms) => asOwner(movePage, { path, ...terms }),
    remove: (path) => asOwner(deletePage, { path }),
    erase: (request) => asOwner(createErasure, request),
  };
}
