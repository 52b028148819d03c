import { expect, test } from 'vitest';
import { keepForgetting } from '../../src/host/forgetting.ts';
import { readSettings } from '../../src/host/settings.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { createContext } from '../../src/people/contexts.ts';
import { searchMemory } from '../../src/search/find-pages.ts';
import { convert, ownerOf } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { numbered, pathsOf, purge, storePages } from './search-support.js';

const MEGABYTE = 2 ** 20;
const settings = { HOLDALL_INDEX_MEMORY: '1' };

test('indexes stay within their budget, and one that was dropped answers as before', async () => {
  const { host } = await startHoldall({ settings });
  const run = async (handle, operation, input) => {
    const { id } = await host.store.host.contexts.byHandle(handle);
    return host.runner.run(await ownerOf(host, id), operation, input);
  };
  const handles = numbered(40, (number) => `team${number}`);
  for (const handle of handles) {
    await createContext(host, { handle });
    await run(handle, writePage, { path: `of-${handle}`, body: 'The quince is ripe.' });
  }

  for (const handle of handles) {
    expect(pathsOf(await run(handle, searchMemory, { query: 'quince' }))).toEqual([`of-${handle}`]);
    expect(host.search.cached.bytes).toBeLessThanOrEqual(MEGABYTE);
  }
  expect(host.search.cached.count).toBeGreaterThan(1);
  expect(host.search.cached.count).toBeLessThan(handles.length);
});

test('an index that is larger than the whole budget is kept, alone', async () => {
  const holdall = await startHoldall({ settings });
  const words = (page) => numbered(200, (word) => `w${page}x${word}`).join(' ');
  await storePages(
    holdall,
    numbered(400, (page) => ({ path: `p${page}`, body: words(page) })),
  );

  expect(pathsOf(await holdall.asOwner(searchMemory, { query: 'w7x7' }))).toEqual(['p7']);
  expect(holdall.host.search.cached).toMatchObject({ count: 1, bytes: MEGABYTE });
});

test.each(['0', '1GB', '-5'])('a budget of %s is refused by name', (value) => {
  expect(() => readSettings({ HOLDALL_INDEX_MEMORY: value })).toThrow(/HOLDALL_INDEX_MEMORY takes/);
});

onEachDatabase('an idle process', (database) => {
  test.each([
    ['purged', (there) => purge(there, { path: 'mine' })],
    ['locked', convert],
  ])('drops the text that another has %s', async (_, change) => {
    const there = await startHoldall({ database });
    const here = await startHoldall({ place: there.place });
    const forgetOnce = () => keepForgetting(here.host, Promise.resolve());
    await storePages(there, [{ path: 'mine', body: 'Private' }]);
    await here.asOwner(searchMemory, { query: 'private' });
    await here.host.search.drain();
    await forgetOnce();
    expect(here.host.search.cached.count).toBe(1);

    await change(there);
    await forgetOnce();

    expect([here.host.search.cached.count, here.host.custody.opened()]).toEqual([0, []]);
  });
});
