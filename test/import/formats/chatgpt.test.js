import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportSamplesFolder } from '../../support/parts.js';
import { folderWith, zipOf } from '../samples.js';
import { chatgptConversation, json, MARCH, said } from './exports.js';
import { dialogue, read, readPath } from './reading.js';

const hello = (id, more) => chatgptConversation(id, [said('user', `Hello ${id}`)], more);
const readAll = (...conversations) => read({ 'conversations.json': json(conversations) });
const PAGE = 'chatgpt/conversations/c';

test('a conversation keeps its dates and what was said, and nothing that ran behind it', async () => {
  const parts = [{ asset_pointer: 'file-1' }, { text: 'Spoken' }, 'Typed'];
  const { pages } = await readAll(
    chatgptConversation('c', [
      said('system', 'BEHIND'),
      said('user', '', {
        content: { content_type: 'multimodal_text', parts },
        metadata: { attachments: [{ name: 'plan.pdf' }] },
      }),
      said('assistant', '', { content: { content_type: 'reasoning_recap', text: 'BEHIND' } }),
      said('assistant', 'BEHIND', { recipient: 'python' }),
      said('tool', 'BEHIND'),
      said('user', 'BEHIND', { metadata: { is_visually_hidden_from_conversation: true } }),
      said('assistant', 'Try \uE200entity\uE202["city","Bern"]\uE201.\uE200cite\uE202turn0\uE201'),
    ]),
  );
  expect(dialogue(pages[PAGE])).toEqual([
    'user: Spoken\n\nTyped\n\n[Attached: plan.pdf]',
    'assistant: Try Bern.',
  ]);
  expect(pages[PAGE].body).toContain('### user · 2025-03-01T10:01:00Z');
  expect(pages[PAGE].frontmatter).toEqual({
    title: 'About c',
    type: 'episodic',
    updated: '2025-03-01T11:00:00.250Z',
    source: { basis: 'provided', session: 'c', at: '2025-03-01T10:00:00Z' },
  });
});

test.each([
  ['the one shown', { current_node: 'c-2' }, {}, ['First']],
  ['the newest, if none is named', { current_node: null }, {}, ['Again']],
  ['all, if a link is missing', {}, { parent: 'lost' }, ['First', 'Again']],
])('of several branches it takes %s', async (_, more, link, answers) => {
  const conversation = chatgptConversation('c', [said('user', 'Q'), said('assistant', 'First')]);
  const message = said('assistant', 'Again', { create_time: MARCH + 500 });
  const mapping = { again: { parent: 'c-1', message, ...link }, ...conversation.mapping };
  const { pages } = await readAll({ ...conversation, mapping, ...more });
  expect(dialogue(pages[PAGE])).toEqual(['user: Q', ...answers.map((a) => `assistant: ${a}`)]);
});

test('a loop of parents ends', async () => {
  const conversation = hello('c');
  conversation.mapping['c-0'].parent = 'c-1';
  expect(dialogue((await readAll(conversation)).pages[PAGE])).toEqual(['user: Hello c']);
});

test('B22: shards are read from zips in a zip, without the account, and a lost one is named', async () => {
  const files = ['conversations-000.json', 'conversations-001.json', 'conversations-002.json'];
  const outer = await zipOf({
    'export/part-1.zip': await zipOf({
      [files[0]]: json([hello('a', { title: null })]),
      'chat.html': '<p>Hello a</p>',
      'user.json': json({ email: 'me@example.com' }),
      'export_manifest.json': json({ logical_files: { 'conversations.json': { files } } }),
    }),
    'export/part-2.zip': await zipOf({ [files[1]]: json([hello('b')]) }),
    'export/other.zip': await zipOf({ 'note.md': 'Not part of it' }),
    'export/broken.zip': (await zipOf({ 'a.json': '[]' })).subarray(0, 40),
  });
  const { pages, passed, notes } = await readPath(join(folderWith({ 'e.zip': outer }), 'e.zip'));
  expect(Object.values(pages).map((page) => page.frontmatter.title)).toEqual([
    'Hello a',
    'About b',
  ]);
  expect(passed).toEqual([expect.stringMatching(/conversations-002.json .* missing/)]);
  expect(notes.join()).toMatch(/no known format: other.zip.*broken.zip.*damaged/);
});

test('memories and the newest instructions become pages, unless not to be remembered', async () => {
  const context = (user_instructions, create_time) =>
    said('user', '', {
      create_time,
      content: { content_type: 'user_editable_context', user_instructions },
    });
  const bio = (text) => said('assistant', text, { recipient: 'bio' });
  const hi = said('user', 'Hi');
  const { pages } = await readAll(
    chatgptConversation('c', [context('Be brief', MARCH), hi, bio('Has a cat'), bio('Forget X')]),
    chatgptConversation('old', [context('Be long', MARCH - 99), hi]),
    chatgptConversation('off', [hi, bio('Is ill')], { is_do_not_remember: true }),
  );
  const others = Object.values(pages).filter(({ path }) => !path.includes('/conversations/'));
  expect(others).toMatchObject([
    { path: 'chatgpt/memories/c-3', body: 'Has a cat', frontmatter: { derived_from: [PAGE] } },
    { path: 'chatgpt/custom-instructions', body: 'Be brief' },
  ]);
  expect(pages['chatgpt/conversations/off'].frontmatter.sensitivity).toBe('sensitive');
});

test('a long conversation is cut between messages, and no character is split', async () => {
  const texts = ['é', '語', '🙂'].map((character) => character.repeat(150_000));
  const messages = texts.map((text) => said('user', text));
  const { pages } = await readAll(chatgptConversation('c', messages));
  expect(Object.keys(pages)).toEqual([PAGE, `${PAGE}/part-2`]);
  expect(dialogue(...Object.values(pages))).toEqual(texts.map((text) => `user: ${text}`));
});

test('a bad conversation or a cut file is reported, and the rest go on', async () => {
  const { pages, passed } = await read({
    'a.json': json([hello('a'), 7, hello('x', { create_time: 'soon' }), { id: 'y' }, hello('b')]),
    'b.json': json([hello('c'), hello('cut')]).slice(0, -40),
    'c.json': json([hello('d'), hello('broken')]).replace('"Hello broken"', 'SECRET'),
  });
  expect(Object.values(pages).map(({ id }) => id)).toEqual(['a', 'b', 'c', 'd']);
  expect(passed).toEqual([
    'invalid: a.json, record 2 is not a JSON object',
    expect.stringContaining('a.json, record 3 has no known date in "create_time"'),
    'invalid: a.json, record 4 has no messages',
    'invalid: b.json is cut short after record 1. Export or download it again',
    'invalid: c.json is not valid JSON after record 1. Export or download it again',
  ]);
});

test.skipIf(!exportSamplesFolder)("another project's sample is read", async () => {
  const { pages, passed } = await readPath(join(exportSamplesFolder, 'chatgpt-conversations.json'));
  expect(Object.values(pages).map((page) => dialogue(page).length)).toEqual([4, 2]);
  expect(JSON.stringify(pages)).not.toContain('ONLY-TEXT');
  expect(passed).toHaveLength(1);
});
