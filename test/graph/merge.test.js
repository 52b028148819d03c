import { expect, it } from 'vitest';
import { mergePages } from '../../src/graph/merge-pages.ts';
import { findNamedPages } from '../../src/graph/named.ts';
import { listPairs } from '../../src/graph/similarity/tidy.ts';
import { readPage } from '../../src/memory/read-page.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { start } from './support.js';

it('keeps both texts, with the tags, pin, origins and author of the page that goes', async () => {
  const { holdall, write, asOwner, list, edgesAt } = await start();
  await write('noor', 'Prefers tea.', { tags: ['friends'] });
  const other = await holdall.connect(undefined, { name: 'other' });
  const keys = { tags: ['friends', 'porto'], x_pinned: true, derived_from: ['chat'] };
  const frontmatter = { title: 'Noor', ...keys };
  await other.call('memory_write', { path: 'twin', body: 'Lives in Porto.', frontmatter });

  await asOwner(mergePages, { path: 'twin', into: 'noor' });
  const merged = await asOwner(readPage, { path: 'noor' });
  expect(merged).toMatchObject({ body: 'Prefers tea.\n\nLives in Porto.', frontmatter: keys });
  expect(merged.frontmatter.x_edited_by.map(({ client }) => client)).toContain('other');
  expect(await list()).toEqual(['noor']);
  expect(await edgesAt('noor')).toEqual(['noor supersedes twin']);

  await asOwner(mergePages, { path: 'twin', into: 'noor' });
  expect((await asOwner(readPage, { path: 'noor' })).body).toBe(merged.body);
});

it('leaves out a text only if the other has all its lines', async () => {
  const { write, asOwner } = await start();
  const cases = [
    ['Tea.\nCake.', 'Cake.\n', 'Tea.\nCake.'],
    ['Tea.', 'Tea.\nCake.', 'Tea.\nCake.'],
    ['not vegan', 'vegan', 'not vegan\n\nvegan'],
  ];
  for (const [n, [kept, other, expected]] of cases.entries()) {
    await write(`kept${n}`, kept);
    await write(`other${n}`, other);
    await asOwner(mergePages, { path: `other${n}`, into: `kept${n}` });
    expect((await asOwner(readPage, { path: `kept${n}` })).body).toBe(expected);
  }
});

it('refuses a merge that would expose or lose text, and changes nothing', async () => {
  const { write, asOwner } = await start();
  await asOwner(createBucket, { name: 'work' });
  await write('plain', 'Plain.');
  await write('secret', 'Secret.', { sensitivity: 'sensitive' });
  await write('job', 'Job.', { partition: 'work' });
  await write('brief', 'Brief.', { expires: '2100-01-01T00:00:00Z' });
  await write('old', 'Old.', { lifecycle: 'archived' });
  await write('stale', 'Stale.', { lifecycle: 'stale' });
  await write('until', 'For now.', { valid_until: '2100-01-01' });
  await write('later', 'One day.', { valid_from: '2100-01-01' });
  await write('full', 'word '.repeat(209_715));
  const refused = [
    ['plain', 'plain', /into itself/],
    ['secret', 'plain', /not sensitive/],
    ['job', 'plain', /different buckets/],
    ['brief', 'plain', /expire/],
    ['plain', 'brief', /expire/],
    ['plain', 'old', /archived/],
    ['plain', 'stale', /stale/],
    ['plain', 'until', /validity/],
    ['plain', 'later', /validity/],
    ['plain', 'full', /at most/],
  ];
  for (const [path, into, reason] of refused) {
    await expect(asOwner(mergePages, { path, into })).rejects.toThrow(reason);
  }
  for (const path of ['plain', 'secret', 'job', 'brief', 'old']) {
    expect((await asOwner(readPage, { path, history: true })).versions).toEqual([]);
  }
  await write('since', 'Ever since.', { valid_from: '2001-01-01' });
  for (const path of ['stale', 'until', 'later', 'plain']) {
    await asOwner(mergePages, { path, into: 'since' });
  }
});

it.each(['noor', 'people/noor'])('gives the name of %s to the page that is kept', async (old) => {
  const { write, asOwner, edgesAt } = await start();
  const named = async (name) =>
    (await asOwner(findNamedPages, { name })).pages.map(({ path }) => path);
  await write(old, 'Prefers tea.', { title: 'Noor' });
  await write('twin', 'Lives in Porto.', { title: 'Noor' });
  await write('ask', 'Ask [[Noor]].');
  await asOwner(mergePages, { path: old, into: 'twin' });

  expect(await edgesAt('ask')).toEqual(['ask links_to twin']);
  expect(await named('Noor')).toEqual(['twin']);
  expect(await named(old)).toEqual([old]);
});

it('offers as the newer of a pair the one whose text is, whatever was pinned or moved', async () => {
  const { write, call, asOwner } = await start();
  const newer = async () => (await asOwner(listPairs, {})).pairs.map((pair) => pair.newer.path);
  await write('a', 'I live in Porto.', { title: 'Address' });
  await write('b', 'I live in Ghent.', { title: 'Address' });
  await write('a', 'I live in Porto.', { title: 'Address', x_pinned: true });
  await call('page_move', { path: 'a', to: 'c' });
  expect(await newer()).toEqual(['b']);

  await write('c', 'I live in Turin.', { title: 'Address' });
  expect(await newer()).toEqual(['c']);
});
