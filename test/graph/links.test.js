import { expect, it } from 'vitest';
import { linkPages, unlinkPages } from '../../src/graph/link-pages.ts';
import { graphOverview } from '../../src/graph/overview.ts';
import { MAX_RESULT_BYTES } from '../../src/pcp/limits.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { connect, numbered, storePages } from '../search/search-support.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { linking, spelt, start } from './support.js';

it('follows typed links and wikilinks both ways, as far as it is asked', async () => {
  const { write, call, raw, edgesAt } = await start();
  await write('storm', 'A storm took the roof off.', { title: 'The <storm>' });
  await write(
    'roof',
    'See [[garden plan]], `[[storm]]` and [[Nothing]].',
    linking('holdall:caused_by', 'storm'),
  );
  await write('projects/garden-plan', 'It waits for [[roof|the roof]], and is [[garden-plan]].');
  await write('bill', 'From [[roof]].', { derived_from: ['roof'] });

  expect(await edgesAt('storm')).toEqual(['roof caused_by storm']);
  expect(await edgesAt('storm', { depth: 2, types: ['caused_by', 'derived_from'] })).toEqual([
    'roof caused_by storm',
    'bill derived_from roof',
  ]);
  const { graph } = await call('memory_read', { path: 'bill', links: 2 });
  expect(graph.nodes.map(({ path, depth }) => `${depth} ${path}`)).toEqual([
    '0 bill',
    '1 roof',
    '2 projects/garden-plan',
    '2 storm',
  ]);
  expect(spelt(graph.edges).sort()).toEqual([
    'bill derived_from roof',
    'projects/garden-plan links_to roof',
    'roof caused_by storm',
    'roof links_to projects/garden-plan',
  ]);
  const { text } = (await raw('memory_read', { path: 'bill', links: 2 })).content[0];
  expect(text).toContain('>The &lt;storm&gt;</memory_data>');
  expect(text).not.toContain('<storm>');
});

onEachDatabase('a link', (database) => {
  it('survives moves, a revert and a new page at the old path, with no page rewritten', async () => {
    const { write, call, edgesAt, holdall } = await start({ database });
    await write('plans/shed', 'First.', { title: 'Timber' });
    await write('typed', 'One.', linking('refines', 'plans/shed'));
    await write('wiki', 'Like [[shed]].');
    const before = await call('memory_read', { path: 'typed' });

    await call('page_move', { path: 'plans/shed', to: 'old/a' });
    await call('page_move', { path: 'old/a', to: 'old/b' });
    await call('page_restore', { path: 'old/b', version: 1 });
    holdall.clock.advance(1000);
    await write('plans/shed', 'Another.');
    await write('later', 'Two.', linking('about', 'plans/shed'));

    expect(await edgesAt('old/b')).toEqual(['typed refines old/b', 'wiki links_to old/b']);
    expect(await edgesAt('plans/shed')).toEqual(['later about plans/shed']);
    expect(await call('memory_read', { path: 'typed' })).toEqual(before);
  });
});

it('forgets the old names of a page that is renamed on its way to another bucket', async () => {
  const { write, call, asOwner } = await start();
  await asOwner(createBucket, { name: 'shared' });
  await write('why-i-quit', 'Reasons.', { title: 'Handover' });
  await call('page_move', { path: 'why-i-quit', to: 'leaving' });
  await call('page_move', { path: 'leaving', to: 'handover', partition: 'shared' });
  expect(JSON.stringify(await call('memory_read', { path: 'handover' }))).not.toMatch(/quit|leav/);
});

it('adds and removes links, and drops the edges of a deleted page', async () => {
  const { write, call, asOwner, edgesAt } = await start();
  await write('a', 'One.');
  await write('b', 'Two.');
  const link = (type, target = 'b') => asOwner(linkPages, { path: 'a', type, target });
  await link('supports');
  await link('derived_from');
  expect((await link('supports')).change).toBe('unchanged');
  await expect(link('related', 'a')).rejects.toMatchObject({ code: 'invalid_input' });
  await expect(link('related', 'c')).rejects.toMatchObject({ code: 'not_found' });

  await call('page_move', { path: 'b', to: 'c' });
  await asOwner(unlinkPages, { path: 'a', target: 'c', type: 'supports' });
  expect(await edgesAt('c')).toEqual(['a derived_from c']);
  await call('page_delete', { path: 'c' });
  expect(await edgesAt('a')).toEqual([]);
});

it('B8: an amended page leaves default results, and stays in history', async () => {
  const { write, call, find, edgesAt } = await start();
  await write('home', 'I live in Porto.', { title: 'Where I live', tags: ['me'], x_pinned: true });
  const amendment = { path: 'home-2', body: 'I moved to Ghent.', supersedes: 'home' };
  await call('memory_write', amendment);
  expect((await call('memory_write', amendment)).change).toBe('unchanged');

  expect(await find('where do I live')).toEqual(['home-2']);
  expect(await find('Porto', { include_archived: true })).toEqual(['home']);
  expect(await edgesAt('home')).toEqual(['home-2 supersedes home']);
  const { frontmatter } = await call('memory_read', { path: 'home-2' });
  expect(frontmatter).toMatchObject({ tags: ['me'], x_pinned: true });
  expect((await call('memory_read', { path: 'home' })).body).toBe('I live in Porto.');
});

it('amends both pages or neither, and never widens who can read', async () => {
  const { write, fail, list, holdall, call } = await start();
  const insider = await holdall.connect(EVERY_SCOPE);
  await write('diagnosis', 'Asthma.', { sensitivity: 'sensitive' });
  await write('home', 'Porto.');
  const amend = (supersedes, path = 'new') => ({ path, body: 'Changed.', supersedes });

  expect(await fail('memory_write', amend('diagnosis'))).toEqual(
    await fail('memory_write', amend('absent')),
  );
  expect((await fail('memory_write', amend('home', 'home'))).code).toBe('invalid_input');
  const reviewed = await holdall.connectWith({ needs_review: true });
  expect((await reviewed.fail('memory_write', amend('home'))).code).toBe('forbidden');
  expect((await insider.call('memory_write', amend('diagnosis'))).sensitivity).toBe('sensitive');
  expect(await list({ include_review: ['proposed'] })).toEqual(['home']);
  expect((await call('memory_read', { path: 'home' })).body).toBe('Porto.');
});

it('bounds the neighbourhood of a hub, and the overview', async () => {
  const { holdall, asOwner, call } = await start();
  const spokes = numbered(300, (n) => ({
    path: `s${n}`,
    title: '長'.repeat(300),
    body: '[[hub]]',
  }));
  await storePages(holdall, [
    { path: 'hub', body: 'x '.repeat(50_000) },
    { path: 'lone' },
    ...spokes,
  ]);

  const read = await call('memory_read', { path: 'hub', links: 3, explain: true });
  expect(Buffer.byteLength(JSON.stringify(read))).toBeLessThan(MAX_RESULT_BYTES);
  expect(read.graph.truncated).toBe(true);
  expect(read.graph.edges).toHaveLength(read.graph.nodes.length - 1);

  const overview = await asOwner(graphOverview, { limit: 5 });
  expect(overview).toMatchObject({ total_nodes: 302, total_edges: 300 });
  expect(overview.nodes.map(({ links }) => links)).toEqual([300, 1, 1, 1, 1]);
  expect(overview.edges).toHaveLength(4);
});

it.each([
  ['by a move', (call) => call('page_move', { path: 'plans', partition: 'default' })],
  ['by a write', (_, write) => write('plans', 'Soon.', { partition: 'default' })],
  ['as not sensitive', (_, write) => write('plans', 'Soon.', { sensitivity: 'normal' })],
])('forgets the former paths of a page that is shared %s', async (_, share) => {
  const holdall = await startHoldall();
  await holdall.asOwner(createBucket, { name: 'mine' });
  const { call, write } = await connect(holdall, EVERY_SCOPE);
  const read = async () => JSON.stringify(await call('memory_read', { path: 'plans' }));
  await write('quitting', 'Soon.', { partition: 'mine', sensitivity: 'sensitive' });
  await call('page_move', { path: 'quitting', to: 'plans' });
  await write('plans', 'Later.');
  expect(await read()).toContain('"x_former_paths":["quitting"]');
  await share(call, write);
  expect(await read()).not.toContain('x_former_paths');
});
