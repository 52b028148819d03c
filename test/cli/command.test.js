import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeDatabase } from '../../src/cli/storage.ts';
import { welcome } from '../../src/cli/welcome.ts';
import { commandAt, runCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { emptyPlace, tempFolder } from '../support/places.js';

test.each([
  [['serch', 'tea'], /Did you mean search/],
  [['show', 'nothing'], /no page has that path or id/],
  [['show', 'Noor Khan'], /holdall search/],
  [['connect', 'chatgpt'], /Choose from claude-desktop.*take a URL/],
  [['add'], /no text to save/],
  [['list', '--context', 'other'], /one of: me/],
  [['--context', 'other', 'grants'], /one of: me/],
  [['profile', 'set', '{name'], /not JSON/],
])('%j fails with one line that says what to do', async (args, advice) => {
  expect(await commandAt(await emptyPlace()).fails(...args)).toMatch(advice);
});

test('with HOLDALL_LOG=debug a failure also says where it happened', async () => {
  const place = await emptyPlace('sqlite', { HOLDALL_LOG: 'debug' });
  const { code, stderr } = await runCommand(place, ['show', 'nothing']);
  const [advice, where] = stderr.trim().split('\n').slice(-2);
  expect(code).toBe(1);
  expect(advice).toMatch(/^holdall: no page/);
  expect(JSON.parse(where).stack.length).toBeGreaterThan(0);
});

test('the profile and its extensions are managed, and the log tells of it', async () => {
  const { place, connect } = await startHoldall();
  const { ok, json } = commandAt(place);
  const schema = join(tempFolder(), 'pets.json');
  writeFileSync(schema, '\uFEFF{\r\n"type": "object"\r\n}');

  await ok('profile', 'set', '{"name":"Owner"}', '--yes', '--context', 'me');
  await ok('profile', 'extension', 'add', 'org.example.pets', schema);
  await ok('profile', 'extension', 'disable', 'pcp.health');
  await (await connect(undefined, { name: 'reader' })).call('profile_get');

  const [shown, { changes }, { extensions }, log, { entries }] = await Promise.all([
    ok('profile'),
    json('profile', 'changes'),
    json('profile', 'extension', 'list'),
    ok('log', '--category', 'profile.core'),
    json('log', '--client', 'reader'),
  ]);
  expect(shown).toContain('name: Owner');
  expect(changes).toMatchObject([{ client: 'cli', changed: ['/name'] }]);
  expect(extensions).toMatchObject([
    { namespace: 'org.example.pets', enabled: true, schema: { type: 'object' } },
    { namespace: 'pcp.health', enabled: false },
  ]);
  expect(log).toMatch(/reader \(mcp\) +profile_get +ok, 1 returned +profile\.core/);
  expect(log).not.toContain('Owner');
  expect(entries.map(({ action }) => action)).toEqual(['profile_get']);
});

test('neither status nor serve shows a password or the master key', () => {
  const settings = {
    dataFolder: tempFolder(),
    databaseUrl: 'postgres://holdall:canary@db.example:5432/memory?password=canary',
    masterKey: 'canary',
    alternateUrls: [],
  };
  expect(describeDatabase(settings)).toBe('postgres://holdall@db.example:5432/memory');
  expect(welcome({ origin: 'http://localhost:7420', settings })).not.toContain('canary');
});
