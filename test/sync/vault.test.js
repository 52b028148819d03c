import { expect, it } from 'vitest';
import { traverse } from '../../src/graph/traverse.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { sidesOf, startSynced } from './support.js';

async function linksAt({ holdall }, path) {
  const { edges } = await holdall.asOwner(traverse, { path });
  return edges.map(({ source, target }) => `${source} ${target}`);
}

async function pathWith(s, body) {
  return Object.entries(await s.pages()).find(([, text]) => text === body)[0];
}

it('keeps a folder that is synced with another bucket apart from the one around it', async () => {
  const s = await startSynced();
  await s.holdall.asOwner(createBucket, { name: 'diary' });
  s.save('Diary/early.md', 'From before.');
  await s.sync();
  const inner = sidesOf(s.holdall, s.at('Diary'), 'diary');
  await inner.write('monday', 'Private.', { frontmatter: { title: 'Monday', partition: 'diary' } });
  await inner.sync({ bucket: 'diary' });
  await s.write('diary/planted', 'For all.');

  expect((await s.sync()).skipped).toEqual([{ file: 'Diary', reason: 'is synced on its own' }]);
  await inner.sync();
  expect(await s.changes()).toEqual([]);
  expect(await s.pages()).toEqual({ 'Diary/early': 'From before.', 'diary/planted': 'For all.' });
  expect(await inner.pages()).toEqual({ early: 'From before.', monday: 'Private.' });
});

it('puts a conflict copy beside its file, whatever that is called', async () => {
  const s = await startSynced();
  s.save('旅行/京都 2026.md', 'Spring.');
  await s.sync();
  await s.write(await pathWith(s, 'Spring.'), 'Summer.');
  s.save('旅行/京都 2026.md', 'Autumn.');
  await s.sync();

  expect(Object.keys(s.files())).toEqual([
    expect.stringMatching(/^旅行\/京都 2026-conflict-[0-9a-f]{8}\.md$/),
    '旅行/京都 2026.md',
  ]);
  expect(await s.changes()).toEqual([]);
});

it('lets a title that it wrote follow a rename, so that rewritten links hold', async () => {
  const s = await startSynced();
  s.save('Marta Olsen.md', 'Potter.');
  s.save('Own One.md', '---\ntitle: Chosen\n---\nMine.');
  await s.sync();
  await s.write(await pathWith(s, 'Potter.'), 'Painter.');
  await s.sync();
  s.rename('Marta Olsen.md', 'Marta Berg.md');
  s.rename('Own One.md', 'Own Two.md');
  s.save('day.md', 'Met [[Marta Berg]].');
  await s.sync();

  expect(await linksAt(s, 'day')).toEqual([`day ${await pathWith(s, 'Painter.')}`]);
  expect(s.files()['Marta Berg.md']).toContain('title: "Marta Berg"');
  expect((await s.read(await pathWith(s, 'Mine.'))).frontmatter.title).toBe('Chosen');
  expect(await s.changes()).toEqual([]);
});

it('tells namesakes apart by the folder that a link names', async () => {
  const s = await startSynced();
  s.save('Home/My Projects/Roof Plan.md', 'Slate.');
  s.save('Other Things/Roof Plan.md', 'Tin.');
  s.save('one.md', '[[My Projects/Roof Plan]] [[Nowhere/Roof Plan]]');
  s.save('two.md', '[[Other Things/Roof Plan|the plan]]');
  await s.sync();
  const [slate, tin] = [await pathWith(s, 'Slate.'), await pathWith(s, 'Tin.')];

  expect(await linksAt(s, 'one')).toEqual([`one ${slate}`]);
  expect(await linksAt(s, slate)).toEqual([`one ${slate}`]);
  expect(await linksAt(s, tin)).toEqual([`two ${tin}`]);
});
