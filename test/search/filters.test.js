import { expect, test } from 'vitest';
import { DAY } from '../../src/pcp/time.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { connect, numbered, pathsOf, storePages } from './search-support.js';

async function holding(pages, scopes) {
  const holdall = await startHoldall();
  const withPlums = pages.map((page) => ({ body: 'plum', ...page }));
  await storePages(holdall, withPlums);
  return { holdall, ...(await connect(holdall, scopes)) };
}

test('B15: filters come before ranking, and a date is a whole day in UTC', async () => {
  const { find, list } = await holding([
    ...numbered(50, (n) => ({ path: `old${n}`, body: 'budget budget budget' })),
    { path: 'new', body: 'The budget, among many other things.', updated: '2026-03-01T23:59:59Z' },
    { path: 'event', body: 'budget', source: { at: '2026-03-01T23:30:00-02:00' } },
  ]);
  const firstOfMarch = { since: '2026-03-01', until: '2026-03-01', limit: 5 };
  expect(await find('budget', firstOfMarch)).toEqual(['new']);
  expect(await list(firstOfMarch)).toEqual(['new']);
  expect(await find('budget', { since: '2026-03-02' })).toEqual(['event']);
});

test("a client's pages are not listed as a person's, whatever the case of its name", async () => {
  const { holdall, list } = await holding([]);
  const namesake = await holdall.connect(undefined, { name: 'Web' });
  await namesake.call('memory_write', { path: 'a', body: 'plum' });
  expect(await list({ client: 'web' })).toEqual([]);
  expect(await list({ client: 'web (client)' })).toEqual(['a']);
});

test('filters by type, client, partition and all of the tags, in any case', async () => {
  const { find, list } = await holding([
    { path: 'a', tags: ['Fruit', 'garden'], type: 'episodic' },
    { path: 'b', tags: ['fruit'], source: { client: 'Editor' } },
    { path: 'c', tags: ['garden'] },
    { path: 'hidden', partition: 'private', tags: ['fruit'] },
  ]);
  const cases = [
    [{ tags: ['FRUIT'] }, ['a', 'b']],
    [{ tags: ['fruit', 'garden'] }, ['a']],
    [{ type: 'episodic' }, ['a']],
    [{ client: 'editor' }, ['b']],
    [{ type: 'episodic', client: 'editor' }, []],
  ];
  for (const [filters, paths] of cases) {
    expect((await find('plum', filters)).sort()).toEqual(paths);
    expect(await list(filters)).toEqual(paths);
  }
  for (const name of ['private', 'absent']) {
    expect(await find('plum', { partitions: [name] })).toEqual([]);
    expect(await list({ partition: name })).toEqual([]);
    expect(await find('plum', { partitions: [name, 'default'] })).toHaveLength(3);
  }
});

test('stale pages come when asked for or when nothing else matches, and last', async () => {
  const { search, find, list } = await holding([
    { path: 'current', body: 'A plum, among many other things.' },
    { path: 'stale', body: 'plum plum plum', lifecycle: 'stale' },
    { path: 'ended', body: 'plum quince', valid_until: '2020-01-01' },
  ]);
  expect(await find('plum')).toEqual(['current']);

  const all = await search('plum', { include_stale: true });
  expect(pathsOf(all)).toEqual(['current', 'stale', 'ended']);
  expect(all.results[1].score).toBeLessThan(all.results[0].score);

  const fallback = await search('quince');
  expect(fallback.results).toMatchObject([{ path: 'ended', valid_until: '2020-01-01' }]);
  expect(fallback.notes.join()).toContain('No current page matches');

  expect(await list()).toEqual(['current', 'ended', 'stale']);
  expect(await list({ include_stale: false })).toEqual(['current']);
});

test('archived pages come only when asked for, and expired ones never', async () => {
  const { holdall, call, find } = await holding([
    { path: 'archived', lifecycle: 'archived' },
    { path: 'expiring', expires: new Date(Date.now() + DAY).toISOString() },
  ]);
  expect(await find('plum')).toEqual(['expiring']);
  holdall.clock.advance(2 * DAY);
  expect(await find('plum', { include_archived: true, include_stale: true })).toEqual(['archived']);
  expect((await call('memory_list', { include_archived: true })).total).toBe(1);
});

test('archived pages come after current ones, however well they match', async () => {
  const { search } = await holding([
    { path: 'archived', lifecycle: 'archived', body: 'plum plum plum' },
    { path: 'current', body: 'A long note that names a plum just once' },
  ]);
  const found = await search('plum', { include_archived: true });
  expect(pathsOf(found)).toEqual(['current', 'archived']);
  expect(found.results[0].score).toBeGreaterThan(found.results[1].score);
});

test('a stale page that matches a little better does not take the place of a current one', async () => {
  const { search } = await holding([
    { path: 'now', body: 'The quince is by the shed, behind the compost heap.' },
    { path: 'before', lifecycle: 'stale', body: 'The quince is by the gate.' },
  ]);
  expect(pathsOf(await search('quince', { include_stale: true, limit: 1 }))).toEqual(['now']);
});

test('a stale or archived page that is asked for is not crowded out by fainter matches', async () => {
  const { search } = await holding([
    ...numbered(7, (n) => ({ path: `current${n}` })),
    { path: 'stale', lifecycle: 'stale', body: 'plum quince' },
    { path: 'archived', lifecycle: 'archived', body: 'plum quince medlar' },
  ]);
  const asked = { include_stale: true, include_archived: true, limit: 4 };
  const first = await search('plum quince', asked);
  expect(first.results.map(({ lifecycle }) => lifecycle)).toEqual([
    undefined,
    undefined,
    'stale',
    'archived',
  ]);

  const rest = await search('plum quince', { ...asked, limit: 10, cursor: first.next_cursor });
  expect(pathsOf(rest)).toHaveLength(5);
  expect(new Set([...pathsOf(first), ...pathsOf(rest)]).size).toBe(9);
});

test('as_of gives what was recorded and valid then, and is not exact without history', async () => {
  const recorded_at = '2020-01-01T00:00:00Z';
  const { search } = await holding([
    { path: 'then', recorded_at, valid_until: '2021-12-31' },
    { path: 'later', recorded_at, valid_from: '2022-01-01' },
    { path: 'unknown-then', recorded_at: '2023-01-01T00:00:00Z' },
  ]);
  const result = await search('plum', { as_of: '2021-06-01T00:00:00Z' });
  expect(pathsOf(result)).toEqual(['then']);
  expect(result.as_of_exact).toBe(false);
});

test('a proposal is shown only to its author, and only when asked for', async () => {
  const proposedBy = (by) => ({ state: 'proposed', generated: { by, at: '2026-01-01T00:00:00Z' } });
  const { find, list } = await holding([
    { path: 'approved' },
    { path: 'mine', source: { principal: 'human:owner' }, review: proposedBy('human:owner') },
    { path: 'theirs', review: proposedBy('agent:other') },
  ]);
  expect(await find('plum')).toEqual(['approved']);
  expect(await list({ include_review: ['rejected'] })).toEqual(['approved']);
  expect(await list({ include_review: ['proposed'] })).toEqual(['approved', 'mine']);
});

test('sensitive pages change nothing for a caller who cannot read them', async () => {
  const { holdall, search, call } = await holding([
    { path: 'a', body: 'plum jam' },
    { path: 'b', body: 'plum and pear and more' },
  ]);
  const look = async () => [await search('plum jam'), await call('memory_list', { limit: 1 })];
  const before = await look();
  const hidden = (n) => ({ path: `hidden${n}`, body: 'jam jam', sensitivity: 'sensitive' });
  await storePages(holdall, numbered(70, hidden));
  expect(await look()).toEqual(before);

  const trusted = await connect(holdall, EVERY_SCOPE);
  expect(await trusted.find('jam', { limit: 100 })).toHaveLength(71);
});

test('lists by path or by recency, with a total and a cursor that survives changes', async () => {
  const { holdall, call, fail, list } = await holding([
    { path: 'p/b', updated: '2026-01-03T00:00:00Z' },
    { path: 'p/d', updated: '2026-01-04T00:00:00Z' },
    { path: 'p/c', updated: '2026-01-02T00:00:00Z' },
    { path: 'other' },
  ]);
  expect(await list({ order: 'recent' })).toEqual(['p/d', 'p/b', 'p/c', 'other']);

  const first = await call('memory_list', { prefix: 'p/', limit: 2 });
  expect([pathsOf(first), first.total]).toEqual([['p/b', 'p/c'], 3]);
  await storePages(holdall, [{ path: 'p/a' }]);
  const cursor = first.next_cursor;
  const rest = await call('memory_list', { prefix: 'p/', limit: 2, cursor });
  expect([pathsOf(rest), rest.next_cursor]).toEqual([['p/d'], undefined]);

  expect((await fail('memory_list', { order: 'recent', cursor })).code).toBe('invalid_input');
  expect((await fail('memory_search', { query: 'plum', cursor })).code).toBe('invalid_input');
});

test('the access log names the pages that were returned, and not the query', async () => {
  const { search, call } = await holding([{ path: 'a', id: 'pg_a' }], EVERY_SCOPE);
  await search('plum');
  const { entries } = await call('audit_list');
  expect(entries.find(({ action }) => action === 'memory_search')).toMatchObject({
    object_ids: ['pg_a'],
    counts: { returned: 1 },
  });
  expect(JSON.stringify(entries)).not.toContain('plum');
});
