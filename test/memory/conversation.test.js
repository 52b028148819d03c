import fc from 'fast-check';
import { expect, it } from 'vitest';
import { blocksOf, normalize, parseMessages } from '../../src/memory/conversation/format.ts';
import { unsaved } from '../../src/memory/conversation/overlap.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';

const TOOL = 'page_save_conversation';
const turns = (...texts) =>
  texts.map((text) => ({ speaker: text === text.toLowerCase() ? 'user' : 'assistant', text }));
const talk = turns('plan a shed', 'Which size?', 'small', 'Timber then.', 'thanks', 'Welcome.');

async function start() {
  const holdall = await startHoldall();
  const owner = await holdall.connect([...EVERY_SCOPE, 'memory:review']);
  async function bodyAt(path, offset = 0) {
    const { body, next_offset } = await owner.call('memory_read', { path, offset });
    return next_offset ? body + (await bodyAt(path, next_offset)) : body;
  }
  return { holdall, owner, bodyAt };
}

it('reads back any messages, so that no text forges a speaker or a date', () => {
  const bits = [
    '### ',
    'user',
    ' · ',
    '2026-01-01',
    'continued',
    '\n',
    '\r',
    '\u2028',
    '> ',
    '```',
  ];
  const text = fc.array(fc.oneof(fc.constantFrom(...bits), fc.string())).map((all) => all.join(''));
  const at = fc.constantFrom(undefined, '2026-03-01', '2026-03-01T09:30:00+01:00');
  fc.assert(
    fc.property(fc.array(fc.record({ speaker: text, text, at })), (messages) => {
      expect(parseMessages(messages.flatMap(blocksOf).join(''))).toEqual(messages.map(normalize));
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('keeps words that are said again, and an answer that was regenerated', () => {
  expect(unsaved(talk, turns('small'))).toEqual(turns('small'));
  expect(unsaved(talk, turns('plan a shed'))).toEqual(turns('plan a shed'));
  const branch = [...talk.slice(0, 3), ...turns('Brick then.')];
  expect(unsaved(talk, branch)).toEqual(turns('Brick then.'));
  expect(unsaved([...talk, branch[3]], [...branch, ...turns('ok')])).toEqual(turns('ok'));

  const yes = (hour) => ({ speaker: 'user', text: 'yes', at: `2026-03-01T0${hour}:00:00Z` });
  expect(unsaved([yes(1)], [yes(2)])).toEqual([yes(2)]);
  expect(unsaved([yes(1), yes(2), yes(3)], [yes(2)])).toEqual([]);
});

it.each([
  ['all of it', 0, true],
  ['all of it, with no path', 0, false],
  ['an overlapping tail', 2, true],
  ['only what is new', 4, true],
])('continues a conversation from %s', async (_, from, givesPath) => {
  const { owner, bodyAt } = await start();
  const dated = [{ ...talk[0], at: '2026-03-01' }, ...talk.slice(1)];
  const { path, id } = await owner.call(TOOL, { messages: dated.slice(0, 4) });
  const more = { messages: talk.slice(from), ...(givesPath && { path }) };

  expect(await owner.call(TOOL, more)).toMatchObject({ id, path, added: 2, messages: 6 });
  expect(await owner.call(TOOL, more)).toMatchObject({ id, added: 0, change: 'unchanged' });
  expect(await bodyAt(path)).toMatch(/^### user · 2026-03-01\n\n> plan a shed\n\n### assistant\n/);
  expect(parseMessages(await bodyAt(path))).toEqual(dated);
  expect((await owner.call('memory_list')).pages).toMatchObject([
    { title: 'plan a shed', type: 'episodic', source: { at: '2026-03-01' } },
  ]);
});

it('keeps apart conversations that open alike, and never adds to another kind of page', async () => {
  const { owner, bodyAt } = await start();
  const one = await owner.call(TOOL, { messages: turns('hi', 'Hello.', 'about tea') });
  const other = await owner.call(TOOL, { messages: turns('hi', 'Hello.', 'about tax') });
  expect(other).toMatchObject({ change: 'created', messages: 3 });
  expect(other.path).not.toBe(one.path);

  await owner.call('memory_write', { path: 'note', body: 'Plain.' });
  expect((await owner.fail(TOOL, { path: 'note', messages: talk })).code).toBe('conflict');
  expect(await bodyAt('note')).toBe('Plain.');
});

it('goes on in linked parts that are as sensitive as the first', async () => {
  const { holdall, owner, bodyAt } = await start();
  const long = turns('start', `Long ${'é😀 '.repeat(170_000)}end`, 'after');
  const { path } = await owner.call(TOOL, { messages: long.slice(0, 1), sensitivity: 'sensitive' });
  const { parts } = await owner.call(TOOL, { path, messages: long.slice(0, 2) });
  expect(parts).toEqual([path, `${path}/part-2`]);
  expect(await owner.call(TOOL, { messages: long })).toMatchObject({ path, added: 1, parts });

  expect(parseMessages((await bodyAt(parts[0])) + (await bodyAt(parts[1])))).toEqual(long);
  expect((await owner.call('memory_read', { path })).frontmatter.x_continued_in).toBe(parts[1]);
  expect((await owner.call('memory_read', { path: parts[1] })).frontmatter.relations).toEqual([
    { rel: 'holdall:continues', target: path },
  ]);
  expect((await (await holdall.connect()).call('memory_list')).total).toBe(0);
});

it('lets a grant that may only propose save and continue, each message once', async () => {
  const { holdall, owner, bodyAt } = await start();
  await holdall.connectWith({ needs_review: true });
  const proposer = await holdall.connect(['memory:read', 'memory:propose', 'ext.page:write']);
  const save = (count) => proposer.call(TOOL, { messages: talk.slice(0, count) });
  const approve = ({ path, revision }) =>
    owner.call('review_resolve', { path, revision, verb: 'approve' });

  expect(await save(1)).toMatchObject({ applied: false });
  await approve(await save(2));
  const pending = [await save(4), await save(6)];
  expect(await save(6)).toMatchObject({ applied: false, added: 0 });
  expect(parseMessages(await bodyAt(pending[0].path))).toEqual(talk.slice(0, 2));
  for (const proposal of pending) {
    await approve(proposal);
  }
  expect(parseMessages(await bodyAt(pending[0].path))).toEqual(talk);
});

it('A26: a default grant lists at most 15 tools with every feature on', async () => {
  const holdall = await startHoldall();
  await holdall.connectWith({ needs_review: true });
  await holdall.asOwner(createBucket, { name: 'work' });
  const names = (await (await holdall.connect()).client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining([TOOL, 'partition_list', 'memory_propose']));
  expect(names.length).toBeLessThanOrEqual(15);
});
