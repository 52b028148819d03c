import { expect, it } from 'vitest';
import { linkPages } from '../../src/graph/link-pages.ts';
import { listPairs } from '../../src/graph/similarity/tidy.ts';
import { numbered, storePages } from '../search/search-support.js';
import { modelsFolder } from '../support/parts.js';
import { start } from './support.js';

const PLAN = 'Tomatoes go along the south fence, and beans behind the shed.';
const likeness = ({ similar = [] }) =>
  similar.map(({ path, reason, may_conflict }) => [path, reason, may_conflict]);
const pairsOf = ({ pairs }) =>
  pairs.map(({ newer, older, reason }) => `${newer.path} ${older.path} ${reason}`);

it('B7: reports a clash of names or the same facts, and merges nothing', async () => {
  const { write, list, holdall } = await start();
  await write('garden-plan', PLAN, { title: 'Beds' });
  expect(likeness(await write('plans/2027', 'Roses.', { title: 'Garden Plan' }))).toEqual([
    ['garden-plan', 'same_name', false],
  ]);
  const reworded = 'Beans behind the shed; tomatoes along the south fence.';
  expect(likeness(await write('vegetables', reworded))).toEqual([
    ['garden-plan', 'similar_words', false],
  ]);
  expect(await write('bike', 'The bike is behind the station.')).not.toHaveProperty('similar');
  expect(await list()).toHaveLength(4);

  const writeOnly = await holdall.connect(['memory:write']);
  expect(await writeOnly.call('memory_write', { path: 'x', body: PLAN })).not.toHaveProperty(
    'similar',
  );
});

it.each([
  ['I live in Porto.', 'I live in Ghent.', true],
  ['I live in Porto.', 'I live in New York City.', true],
  ['I live in Porto.', 'I now live in Ghent.', true],
  ['User prefers tabs.', 'User prefers spaces.', true],
  ['Noor is vegan.', "Noor isn't vegan.", true],
  ['The standup is on Monday at 9.', 'The standup is on Friday at 10.', true],
  ['The spare key is in the shed.', 'A spare key is in our shed.', false],
  ['The rent is 900 a month.', 'The rent is 950 a month.', true],
  ['Noor likes green tea.', "Noor doesn't like green tea.", true],
  ['Ich vertrage Erdnüsse.', 'Ich vertrage keine Erdnüsse.', true],
  ['Noor likes green tea.', 'Noor likes green tea a lot.', false],
  ['I take tea with lemon.', 'I take tea with lemon, no sugar.', false],
  ['Noor eats fish.', 'Noor no longer eats fish.', true],
  ['Ich mag Kaffee.', 'Ich mag Kaffee nicht.', true],
  ['[[Noor]] lives in [[Porto]].', '[[Noor]] lives in [[Ghent]].', true],
  ['Paint for [[Garden shed plan]].', 'Timber for [[Garden shed plan]].', false],
  ['Read https://example.org/shed/plan', 'Print https://example.org/shed/plan', false],
  ['Read [it](garden/shed/plan.md)', 'Print [it](garden/shed/plan.md)', false],
  ['Room 1 is blue. Room 2 is blue.', 'Room 1 is blue. Room 2 is blue.', false],
])('"%s" and "%s" may conflict: %s', async (first, second, conflicts) => {
  const { write } = await start();
  await write('a', first);
  expect(likeness(await write('b', second))).toEqual([['a', 'similar_words', conflicts]]);
});

it('compares what was said in conversations, and not who spoke or when', async () => {
  const { call, asOwner, holdall } = await start();
  const said = {
    bike: ['Which bike suits cobbles?', 'Try wider tyres.'],
    rent: ['What is the rent?', 'The rent is 900 a month.'],
    later: ['Remind me, please.', 'The rent is 950 a month.'],
  };
  for (const [index, [path, [question, answer]]] of Object.entries(said).entries()) {
    holdall.clock.advance(1000);
    const messages = [
      { speaker: 'user', text: question, at: `2026-08-0${index + 1}T05:20:05Z` },
      { speaker: 'assistant', text: answer, at: `2026-08-0${index + 1}T05:20:10Z` },
    ];
    await call('page_save_conversation', { path, title: path, messages });
  }
  const found = await asOwner(listPairs, {});
  expect(pairsOf(found)).toEqual(['later rent similar_words']);
  expect(found.pairs[0].older.excerpt).toMatch(/^What is the rent\?\s+The rent is 900/);
});

it('counts only readable pages when it judges a word too common', async () => {
  const { write, holdall } = await start();
  await write('first', PLAN);
  await storePages(
    holdall,
    numbered(60, (n) => ({ path: `h${n}`, body: PLAN, sensitivity: 'sensitive' })),
  );
  expect(likeness(await write('second', PLAN))).toEqual([['first', 'similar_words', false]]);
});

it('finds the twin of a long text by two rare words, where all the others are common', async () => {
  const { write, holdall } = await start();
  const common = `${PLAN} Water them early, weed weekly, mulch thickly and harvest often.`;
  await storePages(
    holdall,
    numbered(60, (n) => ({ path: `h${n}`, body: common })),
  );
  await write('trip', 'Ghent');
  await write('first', `${common} Noor Khan gardens in Porto.`);
  const twin = await write('second', `${common} Noor Khan gardens in Ghent.`);
  expect(likeness(twin)).toEqual([['first', 'similar_words', true]]);
});

it('lists each pair once, until a link settles it', async () => {
  const { write, asOwner, holdall } = await start();
  const bodies = {
    a: PLAN,
    b: PLAN,
    c: 'I live in Porto.',
    d: 'I live in Ghent.',
    e: 'Up.',
    f: 'Down.',
  };
  for (const [path, body] of Object.entries(bodies)) {
    holdall.clock.advance(1000);
    await write(path, body);
  }
  await asOwner(linkPages, { path: 'f', type: 'contradicts', target: 'e' });
  expect(pairsOf(await asOwner(listPairs))).toEqual([
    'f e marked',
    'd c similar_words',
    'b a similar_words',
  ]);

  await asOwner(linkPages, { path: 'a', type: 'related', target: 'b' });
  await asOwner(linkPages, { path: 'd', type: 'supersedes', target: 'c' });
  await asOwner(linkPages, { path: 'f', type: 'supersedes', target: 'e' });
  expect(pairsOf(await asOwner(listPairs))).toEqual([]);
});

it.skipIf(!modelsFolder)('pairs pages that say the same in other words', async () => {
  const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };
  const { write, asOwner, holdall } = await start({ settings });
  await write('a', 'My automobile needs repairing.', { title: 'Vehicle repair' });
  await write('b', 'Lentil soup takes forty minutes.', { title: 'Dinner' });
  await write('c', 'The car has to be fixed.', { title: 'Fixing the car' });
  await holdall.host.search.drain();
  expect(pairsOf(await asOwner(listPairs))).toEqual(['c a similar_meaning']);
});
