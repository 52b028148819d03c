import { writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { MAX_REQUEST_BYTES } from '../../src/pcp/limits.ts';
import { listAudit } from '../../src/people/audit.ts';
import { listGrants, revokeGrant } from '../../src/people/grants.ts';
import { commandAt, connectOverStdio, runCommand, spawnCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { REVISIONS, toolCall } from '../support/mcp-client.js';
import { neverAnswer, placeWithoutModel } from '../support/model-hub.js';
import { emptyPlace, onEachDatabase, tempFolder } from '../support/places.js';

const request = (id, message) => `${JSON.stringify({ jsonrpc: '2.0', id, ...message })}\n`;

const INITIALIZE = request(0, {
  method: 'initialize',
  params: {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'raw', version: '1' },
  },
});

/** Throws if stdout holds anything but JSON. */
const messagesIn = (stdout) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

onEachDatabase('stdio', (database) => {
  test('A21, B1: both revisions start at once, share one grant, and lose no write', async () => {
    const place = await emptyPlace(database);
    const clients = await Promise.all(
      REVISIONS.map((revision) => connectOverStdio(place, { client: 'editor', revision })),
    );
    expect(clients.map(({ client }) => client.getNegotiatedProtocolVersion())).toEqual(REVISIONS);

    await Promise.all(
      clients.flatMap(({ call }, who) =>
        Array.from({ length: 20 }, (_, n) =>
          call('memory_write', { path: `${who}/${n}`, body: 'tea' }),
        ),
      ),
    );
    for (const { call } of clients) {
      expect((await call('memory_list')).pages).toHaveLength(40);
    }

    const { asOwner } = await startHoldall({ place });
    const { grants } = await asOwner(listGrants, { include_ended: true });
    expect(grants).toMatchObject([{ kind: 'stdio', client: { name: 'editor' } }]);
    const { entries } = await asOwner(listAudit, { grant: grants[0].id });
    expect(entries.filter((entry) => entry.action === 'memory_write')).toHaveLength(40);
  });
});

test('a revoked client is refused from its next call on, until the owner allows it', async () => {
  const place = await emptyPlace();
  const { ok, fails } = commandAt(place);
  const { call, fail } = await connectOverStdio(place, {
    client: 'editor',
    revision: REVISIONS[1],
  });
  await call('profile_get');

  await ok('grants', 'revoke', 'editor');
  expect((await fail('profile_get')).message).toContain('holdall grants allow "editor"');
  expect(await fails('stdio', '--client', 'Editor')).toContain('holdall grants allow');

  await ok('grants', 'allow', 'editor', '--scopes', 'memory:read');
  const allowed = await connectOverStdio(place, { client: 'editor', revision: REVISIONS[1] });
  await allowed.call('memory_list');
  expect(await allowed.fail('memory_write', { path: 'a', body: 'b' })).toMatchObject({
    code: 'forbidden',
    required_scopes: ['memory:write'],
  });
});

test('HOLDALL_TOKEN picks the grant, and an ended one never falls back to the default', async () => {
  const { place, newToken, asOwner } = await startHoldall();
  const withToken = { ...place, HOLDALL_TOKEN: await newToken(['audit:read']) };
  const { call, fail } = await connectOverStdio(withToken, { revision: REVISIONS[1] });
  await call('audit_list');
  expect((await fail('memory_list')).code).toBe('forbidden');

  await asOwner(revokeGrant, { id: (await asOwner(listGrants)).grants[0].id });
  expect((await fail('audit_list')).message).toContain('HOLDALL_TOKEN');
  expect(await commandAt(withToken).fails('stdio')).not.toContain(withToken.HOLDALL_TOKEN);
  expect((await asOwner(listGrants)).grants).toEqual([]);
});

test('A28, B29: it answers while the download hangs, and exits when stdin closes', async () => {
  const { place, asked } = await placeWithoutModel(neverAnswer);
  const { child, printed, ended } = spawnCommand(place, ['stdio'], {
    cwd: parse(process.cwd()).root,
    env: { ...place, PATH: '' },
  });
  await asked;
  child.stdin.write(INITIALIZE + request(1, { method: 'tools/list' }));
  await printed(/memory_search/);

  child.stdin.end(request(2, toolCall('memory_search', { query: 'tea' })));
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  expect(messagesIn(stdout).at(-1).result.structuredContent.mode).toBe('keywords');
});

test('B29: it exits when its client dies in the middle of a call', async () => {
  const { child, printed, ended } = spawnCommand(await emptyPlace(), ['stdio']);
  child.stdin.write(INITIALIZE);
  await printed(/serverInfo/);
  child.stdout.destroy();
  child.stdin.end(request(1, toolCall('memory_list')));
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test('A29: stdout holds only JSON-RPC, in UTF-8, even when a dependency prints', async () => {
  const noise = join(tempFolder(), 'noise.mjs');
  writeFileSync(noise, "process.stdin.on('end', () => console.log('a warning'));");
  const place = await emptyPlace('sqlite', {
    NODE_OPTIONS: `--import ${pathToFileURL(noise)}`,
    LC_ALL: 'C',
  });
  const body = 'Đà Lạt ☕ 東京';
  const write = Buffer.from(request(1, toolCall('memory_write', { path: 'trip', body })));
  const insideCharacter = write.indexOf('☕') + 1;

  const { child, printed, ended } = spawnCommand(place, ['stdio']);
  child.stdin.write(Buffer.concat([Buffer.from(INITIALIZE), write.subarray(0, insideCharacter)]));
  await printed(/serverInfo/);
  child.stdin.write(write.subarray(insideCharacter));
  await printed(/"id":1\b/);
  child.stdin.end(request(2, toolCall('memory_read', { path: 'trip' })));

  const { stdout, stderr } = await ended;
  expect(messagesIn(stdout)[2].result.structuredContent.body).toBe(body);
  expect(stderr).toBe('a warning\n');
});

test('A29: every bad line is answered, under its id where it has one, and serving goes on', async () => {
  const write = (body) => toolCall('memory_write', { path: 'bad', body });
  const huge = write('x'.repeat(MAX_REQUEST_BYTES));
  const lines = [
    `\uFEFF${INITIALIZE.replace('\n', '\r\n')}\n`,
    'not json\n',
    '{"jsonrpc":"2.0","id":1,"method":"tools/list",\n',
    '{"id":"two","method":7}\n',
    request(3, huge),
    `${JSON.stringify({ ...huge, jsonrpc: '2.0', id: 4 })}\n`,
    Buffer.from(request(5, write('café')), 'latin1'),
    `[${request(6, { method: 'ping' }).trim()}]\n`,
    request(7, toolCall('memory_list')).trim(),
  ];
  const input = Buffer.concat(lines.map((line) => Buffer.from(line)));
  const { code, stdout } = await runCommand(await emptyPlace(), ['stdio'], { input });

  const messages = messagesIn(stdout);
  expect(messages.filter(({ error }) => error).map(({ id, error }) => [id, error.code])).toEqual([
    [undefined, -32700],
    [1, -32700],
    ['two', -32600],
    [3, -32600],
    [4, -32600],
    [5, -32700],
    [6, -32600],
  ]);
  expect(messages.find(({ id }) => id === 0).result.protocolVersion).toBe('2025-11-25');
  expect(messages.find(({ id }) => id === 7).result.structuredContent.pages).toEqual([]);
  expect(code).toBe(0);
});
