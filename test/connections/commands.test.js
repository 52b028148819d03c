import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addConnection } from '../../src/connections/add.ts';
import { refreshTools } from '../../src/connections/approvals.ts';
import { removeConnection } from '../../src/connections/remove.ts';
import { spawnServe } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { connectOverHttp, postMcp, toolCall } from '../support/mcp-client.js';
import { addContext } from '../support/team.js';
import { bridge, folderWith, isRunning, QUIET, referenceServer, toolNames } from './support.js';

it('bridges server-filesystem, where a read-only grant can call no writing tool', async () => {
  const holdall = await startHoldall();
  const folder = folderWith({ 'a.txt': 'Hello' });
  const { tools } = await bridge(holdall, { id: 'fs', ...referenceServer('filesystem', folder) });
  const writing = tools.filter(({ access }) => access === 'write').map(({ name }) => name);
  expect(writing.sort()).toEqual([
    'fs_create_directory',
    'fs_edit_file',
    'fs_move_file',
    'fs_write_file',
  ]);

  const reader = await holdall.connect(['conn.fs:read']);
  const args = { path: join(folder, 'b.txt'), content: 'New' };
  const listed = await toolNames(reader);
  expect((await reader.call('fs_read_text_file', { path: join(folder, 'a.txt') })).text).toBe(
    'Hello',
  );
  for (const name of writing) {
    expect(listed).not.toContain(name);
    const refusal = await postMcp(holdall.url, reader.token, toolCall(name, args));
    expect(refusal.status).toBe(403);
    expect(refusal.headers.get('www-authenticate')).toContain('scope="conn.fs:write"');
  }
  const reviewed = await holdall.connectWith({
    scopes: ['memory:write', 'conn.fs:write'],
    needs_review: true,
  });
  expect((await reviewed.fail('fs_write_file', args)).code).toBe('forbidden');
  expect(existsSync(args.path)).toBe(false);

  await (await holdall.connect(['conn.fs:write'])).call('fs_write_file', args);
  expect(readFileSync(args.path, 'utf8')).toBe('New');
});

it('bridges server-everything, which gets none of our environment', async () => {
  vi.stubEnv('HOLDALL_PASSPHRASE', 'ours alone');
  onTestFinished(() => vi.unstubAllEnvs());
  const holdall = await startHoldall();
  const env = { API_KEY: 'its "own" secret' };
  await bridge(holdall, { id: 'all', ...referenceServer('everything', 'stdio'), env });
  const { client, call, raw } = await holdall.connect(['conn.all:read', 'conn.all:write']);

  const { tools } = await client.listTools();
  expect(tools.length).toBeGreaterThan(10);
  for (const { name } of tools) {
    expect(name).toMatch(/^[a-z][a-z0-9_]{0,39}$/);
  }
  expect((await call('all_get_sum', { a: 2, b: 3 })).text).toContain('5');
  expect((await call('all_get_tiny_image')).omitted).toEqual(['image']);
  expect((await call('all_get_structured_content', { location: 'Chicago' })).data).toHaveProperty(
    'temperature',
  );
  const wrong = await raw('all_get_sum', { a: 'two' });
  expect(wrong.isError).toBe(true);
  expect(wrong.content[1].text).toMatch(/<memory_data kind="connection">.*number/s);

  const { API_KEY, ...inherited } = JSON.parse((await call('all_get_env')).text);
  expect(API_KEY).toBe('[withheld]');
  expect(Object.keys(inherited).filter((name) => /HOLDALL|VITEST|NODE/.test(name))).toEqual([]);
});

it('says so when a command does not start, or never answers', async () => {
  const holdall = await startHoldall({ settings: QUIET });
  await holdall.asOwner(addConnection, { id: 'none', command: join(folderWith({}), 'absent') });
  await expect(holdall.asOwner(refreshTools, { id: 'none' })).rejects.toThrow(/did not start/);
  const silent = { command: process.execPath, args: ['-e', 'process.stdin.resume()'] };
  await holdall.asOwner(addConnection, { id: 'mute', ...silent, timeout_seconds: 1 });
  await expect(holdall.asOwner(refreshTools, { id: 'mute' })).rejects.toThrow(/within 1 s/);
});

describe.skipIf(process.platform === 'win32')('a command that will not stop', () => {
  const args = [fileURLToPath(new URL('stubborn-server.js', import.meta.url))];
  const stubborn = { id: 'mule', command: process.execPath, args };
  const scopes = ['conn.mule:write'];
  const pidsVia = async ({ call }) => JSON.parse((await call('mule_pids')).text);
  const expectEnded = (pids) =>
    expect.poll(() => pids.filter(isRunning), { timeout: 30_000 }).toEqual([]);

  async function startWith(custody) {
    const holdall = await startHoldall();
    const place = await addContext(holdall, { handle: 'own', kind: 'personal', custody });
    await bridge(place, stubborn);
    return { holdall, place };
  }

  it('is kept between calls, and ends when another process removes it', async () => {
    const { holdall, place } = await startWith('host');
    const other = await startHoldall({ place: holdall.place });
    const token = await place.newToken(undefined, { scopes });
    const client = await connectOverHttp(`${other.origin}/c/own/mcp`, token);
    const pids = await pidsVia(client);
    expect(await pidsVia(client)).toEqual(pids);
    await place.asOwner(removeConnection, { id: 'mule' });
    await expectEnded(pids);
  });

  it('ends when Holdall is killed', async () => {
    const { holdall, place } = await startWith('host');
    const server = await spawnServe(holdall.place);
    const token = await place.newToken(undefined, { scopes });
    const pids = await pidsVia(await connectOverHttp(`${server.origin}/c/own/mcp`, token));
    expect(pids.every(isRunning)).toBe(true);
    await server.stop('SIGKILL');
    await expectEnded(pids);
  });

  it('ends before the answer under user custody', async () => {
    const { place } = await startWith('user');
    const [pid] = await pidsVia(await place.connect(undefined, { scopes }));
    expect(isRunning(pid)).toBe(false);
  });
});
