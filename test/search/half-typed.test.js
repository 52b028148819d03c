import { expect, test } from 'vitest';
import { searchAsTyped } from '../../src/search/find-pages.ts';
import { apiAt } from '../api/client.js';
import { startEnrolled } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';
import { numbered, pathsOf, storePages } from './search-support.js';

test('completes the last word only when asked, and only if no page has it', async () => {
  const holdall = await startHoldall();
  await storePages(holdall, [
    { path: 'a1', body: 'Running on vacation in Łódź' },
    { path: 'a2', body: 'A car' },
    { path: 'a3', body: 'Carpentry' },
  ]);
  const find = async (query, half_typed = true) =>
    pathsOf(await holdall.asOwner(searchAsTyped, { query, half_typed }));

  for (const query of ['vac', 'vacati', 'vacatio', 'runn', 'runni', 'ŁÓ', 'giraffe vac']) {
    expect(await find(query), query).toEqual(['a1']);
  }
  expect(await find('car')).toEqual(['a2']);
  expect(await find('carp')).toEqual(['a3']);
  expect(await find('carp', false)).toEqual([]);
  expect(await find('carp giraffe')).toEqual([]);
  expect(await find('?!')).toEqual([]);
});

test('pages outside the mask neither stop a completion nor crowd it out', async () => {
  const holdall = await startHoldall();
  const search = () =>
    holdall.asOwner(searchAsTyped, { query: 'carp', half_typed: true, tags: ['shown'] });
  await storePages(holdall, [{ path: 'a1', body: 'Carpentry', tags: ['shown'] }]);
  const before = await search();
  const body = `carp ${numbered(30, (index) => `carp${index}`).join(' ')}`;
  await storePages(
    holdall,
    numbered(3, (index) => ({ path: `b${index}`, body })),
  );
  expect(pathsOf(before)).toEqual(['a1']);
  expect(await search()).toEqual(before);
});

test('what the dashboard finds and reads is no use of a page', async () => {
  const holdall = await startEnrolled();
  const { ok } = apiAt(holdall, 'me', { cookie: holdall.owner.cookie, origin: holdall.origin });
  await storePages(holdall, [{ path: 'a1', body: 'Carpentry' }]);
  const retention = () => ok('GET /page/retention?path=a1');
  const before = await retention();
  expect(pathsOf(await ok('POST /search', { query: 'carp', half_typed: true }))).toEqual(['a1']);
  await ok('GET /page?path=a1');
  expect(await retention()).toEqual(before);
  await (await holdall.connect()).call('memory_search', { query: 'carpentry' });
  expect(await retention()).not.toEqual(before);
});
