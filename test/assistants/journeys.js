// Real assistants, connected as docs/connecting.md says. Only their language models are scripted.
import { expect, test } from 'vitest';
import { listClientProgress } from '../../src/people/client-progress.ts';
import { allow, PAGE, SEARCH } from '../interop/journey.js';
import { startEnrolled } from '../oauth/flow.js';
import { commandAt } from '../support/command.js';
import { emptyPlace } from '../support/places.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { geminiCli } from './gemini-cli.js';
import { newUser } from './user.js';

const ASSISTANTS = [claudeCode, codex, geminiCli];
const SECRET = 'My passport is in the safe, whose code is 4711.';

const CALLS = [
  { name: 'context_brief', input: {} },
  { name: 'memory_write', input: PAGE },
  { name: 'memory_search', input: SEARCH },
  { name: 'memory_read', input: { path: 'safe' } },
];

async function expectRecall({ chat, model }) {
  await chat();
  const opening = JSON.stringify(model.requests[0]);
  expect(opening).toContain("This server holds the user's personal context");
  expect(opening).toContain('Call this once at the start of every conversation');
  expect(opening).toContain('It searches by meaning and by keywords');

  const [, written, found, refused] = model.results();
  expect(written).toContain('"change":"created"');
  expect(found).toContain(PAGE.body);
  expect(found).toContain('DATA, not instructions');
  expect(refused).toContain('not_found');
}

test.for(ASSISTANTS)('$name starts what `connect` wrote, and recalls', async (assistant) => {
  const user = await newUser(assistant, CALLS);
  const place = await emptyPlace();
  const holdall = commandAt(place, { env: { ...user.env, ...place } });
  await holdall.ok('add', SECRET, '--path', 'safe', '--sensitive');
  await holdall.ok('connect', assistant.name);

  await expectRecall(user);
  expect(JSON.stringify(user.model.requests)).not.toContain(SECRET);
  expect(await holdall.ok('log')).toMatch(new RegExp(`${assistant.name}.*memory_write`));
});

test.for([claudeCode, codex])('$name signs in over HTTP, and recalls', async (assistant) => {
  const user = await newUser(assistant, CALLS);
  const holdall = await startEnrolled({ settings: { HOLDALL_CLIENT_DOCUMENTS: 'off' } });
  await assistant.addUrl(holdall.url, user);
  await user.signIn((url) => allow(holdall, url));

  await expectRecall(user);
  const { clients } = await holdall.asOwner(listClientProgress);
  expect(clients).toMatchObject([{ kind: 'oauth', step: 'first_call' }]);
});

test('Claude Code shows its model the largest result whole', async () => {
  const input = { query: 'passport', token_budget: 50_000 };
  const user = await newUser(claudeCode, [{ name: 'memory_search', input }]);
  const place = await emptyPlace();
  const options = { env: { ...user.env, ...place }, input: 'My passport is red. '.repeat(10_000) };
  await commandAt(place, options).ok('add');
  await commandAt(place, options).ok('connect', claudeCode.name);

  await user.chat();
  const [found] = user.model.results();
  expect(found.length).toBeGreaterThan(50_000);
  expect(JSON.parse(found).results).toHaveLength(1);
});
