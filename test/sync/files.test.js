import fs from 'node:fs';
import { expect, it } from 'vitest';
import { importPages } from '../../src/portability/import/import-pages.ts';
import { openImport } from '../../src/portability/import/open-import.ts';
import { tempFolder } from '../support/places.js';
import { sidesOf, startSynced } from './support.js';

const NOTE = '---\nTags: #tea #cake\naliases: [N]\ncreated: 2024-01-02\nmotto: a: b\n---\nCafé\n';
const SAVED = {
  'plain.md': NOTE,
  'bom.md': `\uFEFF${NOTE}`,
  'Windows/My Note (1).md': NOTE.replaceAll('\n', '\r\n'),
  'wide.MD': Buffer.from(`\uFEFF${NOTE}`, 'utf16le'),
  '日記.markdown': Buffer.from(NOTE, 'latin1'),
};

const stampsOf = (s) => Object.keys(s.files()).map((name) => fs.statSync(s.at(name)).ctimeMs);

it('B21: reads files as people save them, and rewrites none without need', async () => {
  const s = await startSynced();
  for (const [name, content] of Object.entries(SAVED)) {
    s.save(name, content);
  }
  const before = stampsOf(s);
  await s.sync();
  expect(Object.values(await s.pages())).toEqual(Array(5).fill('Café\n'));
  expect(await s.changes()).toEqual([]);
  s.unlink('.holdall');
  expect(await s.changes({ afresh: true })).toEqual([]);
  expect(stampsOf(s)).toEqual(before);

  s.save('plain.md', SAVED['wide.MD']);
  await s.write('plain', 'Tea\n');
  expect(await s.changes()).toEqual(['file_updated plain.md']);
  expect(s.files()['plain.md']).toMatch(
    /"cake"\naliases:\n.*"N"\ncreated: .*\nmotto: "a: b"\n---\nTea/,
  );
  s.append('plain.md', '\r\n');
  expect(await s.changes()).toEqual(['page_updated plain.md']);
});

it('finds the pages that an import made of the folder', async () => {
  const s = await startSynced();
  s.save('My Note.md', `${NOTE}See [[other]].\n`);
  s.save('other.md', 'Old\n');
  const contents = await openImport(s.folder, {}, {});
  await s.holdall.asOwner(importPages, { contents: () => contents });
  await s.write('other', 'New\n');
  await s.sync();
  expect(Object.keys(await s.pages())).toHaveLength(2);
  expect(s.files()).toEqual({
    'My Note.md': `${NOTE}See [[other]].\n`,
    'other.md': expect.stringMatching(/New\n$/),
  });
});

it('gives pages names that every file system can hold apart', async () => {
  const s = await startSynced();
  for (const path of ['Notes/a', 'notes/b', 'con', 'x', 'x.md/y', 'dot./z']) {
    await s.write(path, `${path}\r\n\0`);
  }
  await s.sync();
  const names = ['Notes/a.md', 'Notes/b.md', 'con_.md', 'dot._/z.md', 'x.md', 'x.md_/y.md'];
  expect(Object.keys(s.files())).toEqual(names);
  expect(await s.sync()).toMatchObject({ changes: [], skipped: [] });
});

it.skipIf(process.platform !== 'linux')('keeps names apart that differ only in case', async () => {
  const s = await startSynced();
  s.save('A.md', 'Upper\n');
  s.save('a.md', 'Lower\n');
  await s.sync();
  expect(Object.values(await s.pages()).sort()).toEqual(['Lower\n', 'Upper\n']);
  s.unlink('.holdall');
  expect(await s.changes({ afresh: true })).toEqual([]);
});

it('skips what it cannot read, and deletes nothing for it', async () => {
  const s = await startSynced();
  s.save('a.md', 'Text\n');
  await s.sync();
  s.save('a.md', Buffer.from([1, 2, 3]));
  s.save('big.md', 'word '.repeat(300_000));
  s.save('old.md', '---\nexpires: 2020-01-01T00:00:00Z\n---\nOld\n');
  const { skipped, changes } = await s.sync();
  expect(skipped.map(({ file }) => file).sort()).toEqual(['a.md', 'big.md', 'old.md']);
  expect([changes, await s.pages()]).toEqual([[], { a: 'Text\n' }]);
});

it.skipIf(process.platform === 'win32')('follows no link out of the folder', async () => {
  const s = await startSynced();
  const outside = sidesOf(s.holdall, tempFolder());
  outside.save('private.md', 'Private\n');
  await s.write('linked/old', 'Old\n');
  await s.sync();
  s.unlink('linked');
  fs.symlinkSync(outside.folder, s.at('linked'));
  fs.symlinkSync(outside.at('private.md'), s.at('file.md'));
  await s.write('linked/new', 'New\n');
  await s.write('file', 'Mine\n');
  await s.sync();
  expect(outside.files()).toEqual({ 'private.md': 'Private\n' });
  expect(await s.pages()).toEqual({ 'linked/old': 'Old\n', 'linked/new': 'New\n', file: 'Mine\n' });
});
