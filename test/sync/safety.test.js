import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { afterEach, expect, it, vi } from 'vitest';
import { createBucket } from '../../src/people/buckets/create.ts';
import { lockFolder } from '../../src/portability/sync/folder/lock.ts';
import { syncFolder } from '../../src/portability/sync/sync-folder.ts';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase, tempFolder } from '../support/places.js';
import { addContext } from '../support/team.js';
import { sidesOf, startSynced } from './support.js';

afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

/** Calls `before` ahead of every call that changes a name in a folder. */
function beforeEachFileChange(before) {
  for (const name of ['renameSync', 'linkSync', 'rmSync']) {
    const real = fs[name];
    vi.spyOn(fs, name).mockImplementation((...args) => {
      before(name, args);
      return real(...args);
    });
  }
  syncBuiltinESMExports();
}

it('deletes nothing unconfirmed for a missing or emptied folder, or an emptied bucket', async () => {
  const s = await startSynced();
  const paths = ['a', 'b', 'c', 'd', 'e'];
  for (const path of paths) {
    await s.write(path, path);
  }
  await s.sync();
  s.unlink('.');
  await expect(s.sync({ folder: s.at('disk/notes') })).rejects.toThrow(/is mounted/);
  expect(await s.changes({ afresh: true })).toHaveLength(5);

  Object.keys(s.files()).forEach(s.unlink);
  const { held } = await s.sync();
  expect([held.length, Object.keys(await s.pages())]).toEqual([5, paths]);
  s.unlink('.holdall');
  await s.sync({ afresh: true });

  for (const path of paths) {
    await s.remove(path);
  }
  expect((await s.sync()).held).toHaveLength(5);
  expect(Object.keys(s.files())).toHaveLength(5);
  await s.sync({ confirmed: Object.keys(s.files()) });
  expect(s.files()).toEqual({});
});

onEachDatabase('a folder that was synced before', (database) => {
  it('is given nothing while its disk is not mounted', async () => {
    const s = await startSynced(database);
    await s.write('a', 'Private\n');
    await s.sync();
    const disk = `${tempFolder()}/disk`;
    const link = `${tempFolder()}/link`;
    fs.symlinkSync(s.folder, link, 'junction');

    fs.renameSync(s.folder, disk);
    await expect(s.sync()).rejects.toThrow(/synced before/);
    fs.mkdirSync(s.folder);
    await expect(s.sync({ folder: link })).rejects.toThrow(/--afresh/);
    expect(fs.readdirSync(s.folder)).toEqual([]);

    fs.rmdirSync(s.folder);
    fs.renameSync(disk, s.folder);
    expect(await s.changes()).toEqual([]);
  });
});

it('writes nothing into the mount point of a disk that goes in the middle of a sync', async () => {
  const s = await startSynced();
  await s.write('old', 'Old\n');
  await s.write('older', 'Older\n');
  await s.sync();
  await s.remove('old');
  await s.remove('older');
  await s.write('new', 'Private\n');
  const { renameSync } = fs;
  const disk = `${tempFolder()}/disk`;
  beforeEachFileChange((_, paths) => {
    if (paths.includes(s.at('old.md'))) {
      renameSync(s.folder, disk);
      fs.mkdirSync(s.folder);
    }
  });
  vi.spyOn(s.holdall.host.log, 'error').mockImplementation(() => {});
  await expect(s.sync()).rejects.toThrow();
  expect(fs.readdirSync(s.folder)).toEqual([]);
});

it('refuses another bucket, another context, a second sync and a damaged state', async () => {
  const s = await startSynced();
  await s.holdall.asOwner(createBucket, { name: 'work' });
  await expect(s.sync({ bucket: 'typo' })).rejects.toThrow(/no bucket named typo/);
  await s.sync();
  await expect(s.sync({ bucket: 'work' })).rejects.toThrow(/with the bucket default/);
  const team = await addContext(s.holdall);
  await expect(team.asOwner(syncFolder, { folder: s.folder })).rejects.toThrow(/another context/);

  const lock = lockFolder(s.folder);
  await expect(s.sync()).rejects.toThrow(/another sync/);
  s.save('.holdall/sync.json', '{');
  await expect(s.sync({ lock })).rejects.toThrow(/damaged/);
  s.unlink('.');
  await expect(s.sync({ lock })).rejects.toThrow(/removed or unmounted/);
  expect(fs.existsSync(s.folder)).toBe(false);
});

it.each([
  ['before its file is set aside', 'renameSync', 'replaced'],
  ['while its file is aside', 'linkSync', 'replaced'],
  ['before its file is deleted', 'renameSync', 'deleted'],
])('loses no save that lands %s', async (_, moment, fate) => {
  const s = await startSynced();
  await s.write('a', 'Start\n');
  await s.sync();
  await (fate === 'deleted' ? s.remove('a') : s.write('a', 'Theirs\n'));
  let isSaved = false;
  beforeEachFileChange((call, paths) => {
    if (!isSaved && call === moment && paths.includes(s.at('a.md'))) {
      isSaved = true;
      s.save('a.md', 'Just saved\n');
    }
  });
  expect((await s.sync()).skipped).toEqual([
    { file: 'a.md', reason: expect.stringContaining('being saved') },
  ]);
  await s.sync();
  const expected = fate === 'deleted' ? ['Just saved\n'] : ['Just saved\n', 'Theirs\n'];
  expect(Object.values(await s.pages()).sort()).toEqual(expected);
});

it('leaves a file alone for as long as it keeps changing', async () => {
  const s = await startSynced();
  s.save('a.md', 'Half');
  const later = Date.now() / 1000 + 0.3;
  fs.utimesSync(s.at('a.md'), later, later);
  const saving = setInterval(() => s.append('a.md', '.'), 1);
  const report = await s.sync({ quiet_ms: 400 }).finally(() => clearInterval(saving));
  expect([report.skipped.length, await s.pages()]).toEqual([1, {}]);
});

it('finishes after a crash before any change to the folder', async () => {
  const { holdall } = await startSynced();
  for (let survived = 0, hasCrashed = true; hasCrashed; survived++) {
    const bucket = `b${survived}`;
    await holdall.asOwner(createBucket, { name: bucket });
    const s = sidesOf(holdall, tempFolder(), bucket);
    const at = (name) => `${bucket}/${name}`;
    for (const name of ['both', 'deleted', 'moved']) {
      s.save(at(`${name}.md`), `${name}\n`);
    }
    await s.sync({ bucket });
    s.append(at('both.md'), 'mine\n');
    s.save(at('new.md'), 'new\n');
    await s.write(at('both'), 'theirs\n');
    await s.remove(at('deleted'));
    await s.move(at('moved'), { to: at('there') });

    let calls = 0;
    beforeEachFileChange(() => {
      if (calls++ >= survived) {
        throw new Error('the process is dead');
      }
    });
    const log = vi.spyOn(holdall.host.log, 'error').mockImplementation(() => {});
    await s.sync().catch(() => {});
    hasCrashed = log.mock.calls.length > 0;
    vi.restoreAllMocks();
    syncBuiltinESMExports();

    await s.sync();
    const pages = await s.pages();
    expect(Object.values(pages).sort()).toEqual(['both\nmine\n', 'moved\n', 'new\n', 'theirs\n']);
    expect(Object.keys(s.files({ hidden: true })).sort()).toEqual(
      ['.holdall/sync.json', ...Object.keys(pages).map((path) => `${path}.md`)].sort(),
    );
    expect(hasCrashed || survived > 15).toBe(true);
  }
});

it("keeps a file's later text when the database goes back to a backup", async () => {
  const first = await startSynced();
  const { place } = first.holdall;
  await first.write('a', 'Old\n');
  await first.holdall.stop();
  const backup = tempFolder();
  fs.cpSync(place.HOLDALL_DATA, backup, { recursive: true });
  const later = sidesOf(await startHoldall({ place }), first.folder);
  await later.write('a', 'Later\n');
  await later.sync();

  const restored = await startHoldall({ place, settings: { HOLDALL_DATA: backup } });
  const s = sidesOf(restored, first.folder);
  await s.sync();
  expect(Object.values(await s.pages())).toEqual(['Old\n', 'Later\n']);
});
