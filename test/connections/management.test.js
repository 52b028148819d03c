import { expect, it } from 'vitest';
import { addConnection } from '../../src/connections/add.ts';
import { changeConnection } from '../../src/connections/change.ts';
import { listConnections } from '../../src/connections/list.ts';
import { removeConnection } from '../../src/connections/remove.ts';
import { listAudit } from '../../src/people/audit.ts';
import { scriptAt } from '../api/client.js';
import { auditOf, checkboxes, startWithClient } from '../oauth/flow.js';
import { checkedArchive } from '../portability/archives.js';
import { asFile, exported, restore, zipOf } from '../restore/archives.js';
import { commandAt } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { connectOverHttp, postMcp, toolCall } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import { recoverableText } from '../support/recovery.js';
import { queryDirectly, storedBytes } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { fakeUpstream, folderWith, READ_ONLY, tool, toolNames } from './support.js';

const CANARY = 'zqxjkvw';
const notes = () => ({ id: 'notes', folder: folderWith({ [`${CANARY}.md`]: 'An otter' }) });
const READ = ['conn.notes:read'];

const discovered = async ({ origin }) =>
  (await (await fetch(`${origin}/mcp/.well-known/pcp.json`)).json()).connections;

it('adds a folder at the command line, for the clients that are given its scope', async () => {
  const holdall = await startHoldall();
  const { ok } = commandAt(holdall.place);
  await ok('connection', 'add', 'notes', '--folder', notes().folder);
  const { call } = await holdall.connect(READ);
  const { results } = await call('notes_search', { query: 'otter' });
  expect((await call('notes_read', { path: results[0].path })).text).toBe('An otter');
  expect(await toolNames(await holdall.connect())).not.toContain('notes_read');

  const log = await auditOf(holdall);
  expect(log.filter(({ categories }) => categories.includes('conn.notes'))).toMatchObject([
    { action: 'connection.add' },
    { action: 'notes_search', outcome: 'ok' },
    { action: 'notes_read', outcome: 'ok' },
  ]);
  expect(JSON.stringify(log)).not.toMatch(/otter|zqxjkvw/);
});

it('shows a connection in discovery and at consent, unticked, while it is enabled', async () => {
  const { holdall, client } = await startWithClient();
  await holdall.asOwner(addConnection, notes());
  expect(await discovered(holdall)).toEqual(['notes']);
  const page = await client.ask();
  expect(checkboxes(page, { ticked: false })).toContain('conn.notes:read');
  expect(page.text).toMatch(/Read from “notes”.*Make changes in “notes”/s);
  const { access_token } = await client.connect({ scope: 'conn.notes:read' });
  const assistant = await connectOverHttp(holdall.url, access_token);
  await assistant.call('notes_list');

  await holdall.asOwner(changeConnection, { id: 'notes', enabled: false });
  expect(await discovered(holdall)).toEqual([]);
  expect((await client.ask()).text).not.toContain('Make changes in');
  await expect(assistant.raw('notes_list')).rejects.toThrow(/Unknown tool/);
});

it('takes no id that could not start a tool’s name, or that PCP reserves', async () => {
  const { asOwner } = await startHoldall();
  const { folder } = notes();
  const reserved = 'profile memory context review partition audit export erase doc handoff';
  for (const id of [...reserved.split(' '), 'my_notes', 'Notes', '1st', 'a'.repeat(17)]) {
    await expect(asOwner(addConnection, { id, folder }), id).rejects.toThrow(/^id: /);
  }
  await asOwner(addConnection, { id: 'a'.repeat(16), folder });
});

it("leaves this machine's folders, commands and addresses to the operator", async () => {
  const holdall = await startHoldall();
  const { ok, status } = await scriptAt(holdall);
  const upstream = await fakeUpstream([tool('look', READ_ONLY)]);
  for (const source of [notes(), { command: process.execPath }, upstream.source]) {
    expect(await status('POST /connections', { id: 'x', ...source })).toBe(403);
  }
  const url = 'https://upstream.example/mcp';
  const faults = [{ url: upstream.source.url }, { url, id: 'memory' }, { url, id: 'a_b' }, {}];
  faults.push(
    { url, headers: { Host: 'x' } },
    { url, headers: { Key: 'a\r\nb: c' } },
    { url, env: {} },
  );
  for (const fault of faults) {
    expect(await status('POST /connections', { id: 'x', ...fault })).toBe(400);
  }
  expect(await status('POST /connections', { id: 'x', url })).toBe(201);
  expect(await status('POST /connections', { id: 'x', url })).toBe(409);

  await holdall.asOwner(addConnection, notes());
  await holdall.asOwner(addConnection, { id: 'run', command: process.execPath });
  expect(await status('PATCH /connections/notes', { writable: true })).toBe(403);
  expect(await status('PATCH /connections/run', { env: { NODE_OPTIONS: '' } })).toBe(403);

  await holdall.asOwner(addConnection, { id: 'up', ...upstream.source });
  const { tools } = await ok('POST /connections/up/refresh', {});
  const decisions = tools.map(({ name, hash, access }) => ({ name, hash, access }));
  await ok('PATCH /connections/up/tools', { tools: decisions });
  expect((await ok('GET /connections/up')).tools).toMatchObject([{ name: 'up_look', state: 'on' }]);
  await ok('DELETE /connections/up');
  expect((await ok('GET /connections')).connections.map(({ id }) => id)).toEqual([
    'notes',
    'run',
    'x',
  ]);
});

it("keeps a team's connections from its viewers, and from other contexts", async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall);
  await team.asOwner(addConnection, notes());
  await team.add('human:viewer', 'viewer');
  await team.add('human:editor', 'editor');
  await (await team.connect('human:editor', { scopes: READ })).call('notes_list');
  const viewer = await team.connect('human:viewer', { scopes: READ });
  expect(await viewer.fail('notes_list')).toEqual({
    code: 'forbidden',
    message: expect.stringContaining('those who may write'),
  });
  await expect(team.as('human:editor', listConnections)).rejects.toThrow(/controller/);
  await expect((await holdall.connect()).raw('notes_list')).rejects.toThrow(/Unknown tool/);
});

it.each([
  ['environment', { env: { KEY: CANARY } }],
  ['arguments', { args: [CANARY] }],
])('leaves nothing of a removed key in its %s for the master key to open', async (_, key) => {
  const holdall = await startHoldall();
  const own = await addContext(holdall, { handle: 'own', kind: 'personal', custody: 'host' });
  await own.asOwner(addConnection, { id: 'run', command: 'unused', ...key });
  expect((await storedBytes(holdall.place)).includes(CANARY)).toBe(false);
  expect(await recoverableText(holdall.place)).toContain(CANARY);
  await own.asOwner(removeConnection, { id: 'run' });
  expect(await recoverableText(holdall.place)).not.toContain(CANARY);
});

onEachDatabase('Connections', (database) => {
  it('pass no consent on to a successor, and can be removed when damaged', async () => {
    const holdall = await startHoldall({ database });
    await holdall.asOwner(addConnection, notes());
    const client = await holdall.connect([...READ, 'memory:read']);
    await queryDirectly(holdall.place, 'UPDATE connections SET sealed = substr(sealed, 1, 60)');
    expect(await toolNames(client)).toContain('memory_search');
    expect((await holdall.asOwner(listConnections)).damaged).toEqual(['notes']);

    await holdall.asOwner(removeConnection, { id: 'notes' });
    await holdall.asOwner(addConnection, notes());
    expect((await postMcp(holdall.url, client.token, toolCall('notes_list'))).status).toBe(403);
  });

  it('are exported as configuration, and no restore turns them on', async () => {
    const exportOf = async (holdall) => checkedArchive(await zipOf(await exported(holdall)));
    const source = await startHoldall({ database });
    const { folder } = notes();
    const url = `https://upstream.example/s/${CANARY.repeat(3)}/mcp?key=${CANARY}`;
    await source.asOwner(addConnection, { id: 'notes', folder, label: 'My vault' });
    await source.asOwner(addConnection, { id: 'mail', url, headers: { Key: CANARY } });
    await source.asOwner(addConnection, {
      id: 'run',
      command: 'x',
      args: [CANARY],
      env: { K: CANARY },
    });
    expect(JSON.stringify(await source.asOwner(listConnections))).not.toContain(CANARY);
    const before = await exportOf(source);
    expect(before.text).not.toContain(CANARY);
    expect(before.manifest.connections).toHaveLength(3);

    const target = await startHoldall({ database });
    await restore(target, asFile(await zipOf(before.files)));
    const { connections, restored } = await target.asOwner(listConnections);
    expect([connections, await discovered(target)]).toEqual([[], []]);
    expect(restored).toContainEqual({
      id: 'notes',
      type: 'holdall.folder',
      label: 'My vault',
      settings: { folder, writable: false, timeout_seconds: 50 },
    });
    await expect(target.newToken(READ)).rejects.toThrow(/no scope/);

    await target.asOwner(addConnection, { id: 'notes', folder });
    await target.asOwner(removeConnection, { id: 'run' });
    const after = await exportOf(target);
    expect(after.manifest.connections.map(({ id }) => id).sort()).toEqual(['mail', 'notes']);
    expect(after.files['connections/mail.json']).toEqual(before.files['connections/mail.json']);
  });
});

it('logs a listing of tools that opens their settings, under user custody', async () => {
  const holdall = await startHoldall({ custody: 'user' });
  await holdall.asOwner(addConnection, notes());
  await toolNames(await holdall.connect());
  expect(await toolNames(await holdall.connect(READ))).toContain('notes_read');

  const { entries } = await holdall.asOwner(listAudit);
  expect(entries.filter(({ action }) => action === 'tools.list')).toMatchObject([
    { categories: ['conn.notes'], outcome: 'ok' },
  ]);
});
