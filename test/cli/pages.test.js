import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { commandAt, runCommand, spawnCommand } from '../support/command.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { modelsFolder } from '../support/parts.js';
import { emptyPlace, onEachDatabase, tempFolder } from '../support/places.js';

async function start(database) {
  const holdall = await startHoldall({ database });
  return { ...holdall, ...commandAt(holdall.place), ...(await holdall.connect(EVERY_SCOPE)) };
}

onEachDatabase('the command', (database) => {
  test('B16: what it adds, a running server finds, and status counts', async () => {
    const { ok, json, call, place } = await start(database);
    expect((await call('memory_search', { query: 'shed' })).results).toEqual([]);
    expect(await ok('add', 'Paint the', 'shed', '--tags', 'diy, home')).toBe(
      'notes/paint-the-shed\n',
    );

    expect((await call('memory_search', { query: 'shed' })).results).toMatchObject([
      { title: 'Paint the shed', tags: ['diy', 'home'] },
    ]);
    expect(await json('status')).toMatchObject({
      pages: 1,
      pending_embeddings: 0,
      embedder: null,
      data_folder: place.HOLDALL_DATA,
    });
  });
});

test('add takes a file or stdin, and changes a page only when told how', async () => {
  const { ok, fails, call, place } = await start();
  const file = join(tempFolder(), 'note.md');
  writeFileSync(file, '\uFEFF---\r\ntitle: Café\r\n---\r\nFirst\r\n', 'utf16le');
  await ok('add', '--file', file, '--path', 'cafe', '--sensitive');
  expect(await fails('add', 'Other', '--path', 'cafe')).toContain('--append or --replace');
  await runCommand(place, ['add', '--path', 'cafe', '--append'], { input: 'Second\n' });

  expect(await call('memory_read', { path: 'cafe' })).toMatchObject({
    frontmatter: { title: 'Café', sensitivity: 'sensitive' },
    body: expect.stringMatching(/^First\n+Second\n$/),
  });
});

test('a page can be moved and reverted, and shows its history', async () => {
  const { ok, json, call } = await start();
  const { id } = await call('memory_write', { path: 'plan', body: 'One' });
  await call('memory_write', { path: 'plan', body: 'Two' });

  expect((await json('show', 'plan', '--history')).versions).toMatchObject([{ version: 1 }]);
  expect(await ok('show', id, '--version', '1')).toMatch(/^---\ntitle: One\n.*\n---\nOne\n$/s);
  await ok('move', 'plan', 'old/plan');
  await ok('revert', 'old/plan', '1');
  expect(await call('memory_read', { id })).toMatchObject({ path: 'old/plan', body: 'One' });
  await ok('move', id, 'older/');
  expect((await call('memory_read', { id })).path).toBe('older/plan');

  expect((await json('log', '--since', '2020-01-01')).entries).not.toEqual([]);
  expect((await json('log', '--since', '2120-01-01')).entries).toEqual([]);
});

test('B18: one page is deleted, with an undo, and purged only when confirmed', async () => {
  const { ok, json, fails, call, fail } = await start();
  await call('memory_write', { path: 'morning', body: 'tea in the morning' });
  const { id } = await call('memory_write', { path: 'evening', body: 'tea in the evening' });
  const paths = async () => (await call('memory_list')).pages.map((page) => page.path);

  await ok('delete', id);
  expect(await paths()).toEqual(['morning']);
  expect((await json('list', '--deleted')).pages).toMatchObject([{ id }]);
  await ok('undelete', id);
  expect(await fails('delete', 'evening', '--purge')).toContain('--yes');
  expect(await paths()).toEqual(['evening', 'morning']);

  await ok('delete', 'evening', '--purge', '--yes');
  expect(await paths()).toEqual(['morning']);
  expect((await fail('page_restore', { id })).code).toBe('not_found');
});

test('long pages and listings come whole, and a closed pipe is no crash', async () => {
  const { json, asOwner, place } = await start();
  const body = 'Ünïcode 🫖 line\n'.repeat(20_000);
  await asOwner(writePage, { path: 'long', body });
  await Promise.all(
    Array.from({ length: 120 }, (_, n) => asOwner(writePage, { path: `many/${n}`, body: 'x' })),
  );
  expect((await json('show', 'long')).body).toBe(body);
  expect((await json('list', 'many/')).pages).toHaveLength(120);

  const { child, ended } = spawnCommand(place, ['show', 'long']);
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test('stored text cannot reach the terminal as an escape or as a row of its own', async () => {
  const { ok, call } = await start();
  const text = 'tea\x1b[2J\x9b1m\u202E\rover\nforged';
  await call('memory_write', { path: 'odd', body: text, frontmatter: { title: text } });

  const [shown, listed, found, json] = await Promise.all([
    ok('show', 'odd'),
    ok('list'),
    ok('search', 'tea'),
    ok('show', 'odd', '--json'),
  ]);
  for (const output of [shown, listed, found, json]) {
    expect(output).toContain('tea\\u001b[2J');
    expect(output).toMatch(/^[ -~\n]+$/);
  }
  expect(listed + found).not.toMatch(/^forged/m);
  expect(JSON.parse(json).body).toBe(text);
});

test.skipIf(!modelsFolder)('search finds by meaning what add saved, with no server', async () => {
  const place = await emptyPlace('sqlite', { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder });
  const { ok, json } = commandAt(place);
  await ok('add', 'Our puppy hates thunderstorms');
  expect(await ok('search', 'dog scared by bad weather')).toContain('notes/our-puppy');
  expect(await json('status')).toMatchObject({
    embedder: 'all-MiniLM-L6-v2',
    pending_embeddings: 0,
  });
});

test('undelete takes a path, and brings back the page that was deleted there last', async () => {
  const { ok, fails, call, clock } = await start();
  for (const body of ['First', 'Second']) {
    clock.advance(1000);
    await call('memory_write', { path: 'wifi', body });
    await call('page_delete', { path: 'wifi' });
  }
  expect(await fails('undelete', 'wif')).toContain('list --deleted');
  expect(await ok('undelete', 'wifi')).toBe('wifi\n');
  expect((await call('memory_read', { path: 'wifi' })).body).toContain('Second');
});
