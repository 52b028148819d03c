import { expect, it } from 'vitest';
import { listPinned, pinPage } from '../../src/graph/pins.ts';
import { explainPage } from '../../src/graph/retention/explain.ts';
import { listFaded, setAutoArchive } from '../../src/graph/retention/faded.ts';
import { sweepContexts } from '../../src/host/retention.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { DAY } from '../../src/pcp/time.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { describeBucket, shareBucket } from '../../src/people/buckets/manage.ts';
import { listMemory } from '../../src/search/list-pages.ts';
import {
  connect,
  inStore,
  numbered,
  pathsOf,
  purge,
  storePages,
} from '../search/search-support.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';
import { linking, start } from './support.js';

it('explains each part of a score, and what depends on the page', async () => {
  const { write, call, find, holdall } = await start();
  holdall.clock.stop();
  await write('storm', 'Hail.', linking('holdall:supports', 'claim'));
  await write('roof', 'Holes.', linking('holdall:caused_by', 'storm'));
  await write('claim', 'Sent.');
  await write('diary', 'See [[storm]].');
  await write('secret', 'Shh.', { derived_from: ['storm'], sensitivity: 'sensitive' });
  await Promise.all([find('hail'), find('hail'), call('memory_read', { path: 'storm' })]);
  holdall.clock.advance(120 * DAY);

  const { retention } = await (await connect(holdall)).call('memory_read', {
    path: 'storm',
    explain: true,
  });
  expect(retention).toEqual({
    score: 0.568,
    state: 'linked',
    parts: {
      relevance: { value: 0.5, weight: 0.5, because: 'Last changed or used 120 days ago.' },
      connectivity: { value: 0.875, weight: 0.25, because: 'Linked with 3 pages.' },
      use: { value: 0.398, weight: 0.25, because: 'Found or read 3 times, last 120 days ago.' },
    },
    dependents: ['roof', 'claim'],
    total_dependents: 2,
  });
});

onEachDatabase('use', (database) => {
  it('changes no page or ranking, adds up over restarts, and goes with its page', async () => {
    const first = await start({ database });
    await first.write('a', 'Plum jam.');
    await first.write('b', 'Plum tart.');
    const before = await first.search('plum');
    const page = await first.call('memory_read', { path: 'a' });
    await first.find('jam');
    expect(await first.search('plum')).toEqual(before);
    await first.holdall.stop();

    const second = await start({ place: first.holdall.place });
    expect(await second.call('memory_read', { path: 'a' })).toEqual(page);
    await second.find('tart');
    await purge(second, { path: 'b' });
    await second.holdall.stop();

    const { asOwner, holdall } = await start({ place: first.holdall.place });
    expect((await asOwner(explainPage, { path: 'a' })).parts.use.because).toContain('5 times');
    expect((await inStore(holdall, ({ pageUses }) => pageUses.of())).size).toBe(1);
  });

  it('or a pin, a link or importance keeps a page; the rest is archived only on request', async () => {
    const { write, asOwner, holdall } = await start({ database });
    await asOwner(createBucket, { name: 'scratch' });
    const partition = 'scratch';
    for (const path of ['idle', 'pinned', 'target', 'used']) {
      await write(path, 'Text.', { partition });
    }
    await write('important', 'Text.', { partition, importance: 0.8 });
    await write('linker', 'See [[target]].');
    await write('elsewhere', 'Text.');
    await storePages(
      holdall,
      numbered(30, (n) => ({ path: `bulk/${n}`, partition })),
    );
    await asOwner(pinPage, { path: 'pinned' });
    const faded = async () =>
      pathsOf(await asOwner(listFaded)).filter((path) => !path.includes('/'));
    expect(await faded()).toEqual([]);

    holdall.clock.advance(300 * DAY);
    const { call, list } = await connect(holdall);
    await call('memory_read', { path: 'used' });
    await sweepContexts(holdall.host);
    expect(await faded()).toEqual(['idle', 'elsewhere']);

    await asOwner(setAutoArchive, { name: partition, enabled: true });
    await asOwner(describeBucket, { name: partition, label: 'Scraps' });
    await sweepContexts(holdall.host);
    expect(await asOwner(listFaded)).toMatchObject({ total: 1, auto_archive: [partition] });
    expect(await list({ partition })).toEqual(['important', 'pinned', 'target', 'used']);
    expect(await list({ partition, include_archived: true })).toHaveLength(35);

    await asOwner(pinPage, { path: 'idle' });
    expect(pathsOf(await asOwner(listPinned))).toEqual(['idle', 'pinned']);
  });
});

it('stops archiving when whoever asked for it may no longer write there', async () => {
  const { holdall } = await start();
  const team = await addContext(holdall);
  await team.add('human:noor', 'viewer');
  await team.asOwner(writePage, { path: 'idle', body: 'Text.' });
  const optIn = { name: 'default', enabled: true };
  await expect(team.as('human:noor', setAutoArchive, optIn)).rejects.toMatchObject({
    code: 'forbidden',
  });
  await team.asOwner(setAutoArchive, optIn);
  await team.asOwner(shareBucket, { name: 'default', principal: 'human:owner', role: 'viewer' });

  holdall.clock.advance(300 * DAY);
  await sweepContexts(holdall.host);
  expect(pathsOf(await team.asOwner(listMemory))).toEqual(['idle']);
});
