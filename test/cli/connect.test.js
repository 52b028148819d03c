import * as fs from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { readConfig, writeConfig } from '../../src/cli/connect/config-file.ts';
import { commandAt, runCommand } from '../support/command.js';
import { connectOver } from '../support/mcp-client.js';
import { emptyPlace, tempFolder } from '../support/places.js';

const HOME_VARIABLES = ['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'XDG_CONFIG_HOME'];
const CLIENT_VARIABLES = ['CODEX_HOME', 'CLAUDE_CONFIG_DIR', 'GEMINI_CLI_HOME'];
const onPosix = test.skipIf(process.platform === 'win32');

/** Every variable that could lead to a developer's real config leads to an empty folder. */
async function emptyHome(settings) {
  const home = tempFolder();
  const variables = [...HOME_VARIABLES, ...CLIENT_VARIABLES].map((name) => [name, home]);
  const place = await emptyPlace('sqlite', { ...Object.fromEntries(variables), ...settings });
  return { home, place, cursor: join(home, '.cursor', 'mcp.json'), ...commandAt(place) };
}

function save(path, content) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content);
}

const textOf = (path) => fs.readFileSync(path, 'utf8');
const modeOf = (path) => fs.statSync(path).mode & 0o777;

/** As a desktop assistant does: from the root folder, with no PATH and no settings of a shell. */
function start({ command, args, env }, home) {
  const options = { command, args, env: { ...env, PATH: '', HOME: home }, cwd: parse(home).root };
  return connectOver(new StdioClientTransport(options));
}

test('A28, B17: the config starts a working server, a repeat changes nothing, and undo ends it', async () => {
  const { home, cursor, ok, json } = await emptyHome();
  const original = '\uFEFF{\r\n  "mcpServers": {\r\n    "other": {"command": "x"}\r\n  }\r\n}\r\n';
  save(cursor, original);
  const connect = ['connect', 'cursor', '--scopes', 'memory:read memory:write'];

  const instruction = await ok(...connect);
  const written = textOf(cursor);
  expect(written).toMatch(/^\uFEFF\{/);
  expect(textOf(`${cursor}.holdall-backup-1`)).toBe(original);

  await ok(...connect);
  expect(textOf(cursor)).toBe(written);
  expect(fs.readdirSync(dirname(cursor))).toHaveLength(2);
  expect((await json('grants', 'list', '--all')).grants).toMatchObject([
    { kind: 'stdio', client: { name: 'cursor' }, scopes: ['memory:read', 'memory:write'] },
  ]);

  const { call, raw, client } = await start(JSON.parse(written.slice(1)).mcpServers.holdall, home);
  await call('memory_write', { path: 'tea', body: 'I drink oolong.' });
  expect((await call('memory_search', { query: 'oolong' })).results[0].path).toBe('tea');
  const tools = (await client.listTools()).tools.map(({ name }) => name);
  expect(tools).toEqual(expect.arrayContaining(instruction.match(/[a-z]+_[a-z]+/g)));

  await ok('connect', 'cursor', '--undo');
  expect(textOf(cursor)).toBe(original);
  const refusal = await raw('memory_search', { query: 'oolong' }).catch((error) => error.message);
  expect(JSON.stringify(refusal)).toMatch(/revoked/);
});

test('Codex gets TOML in CODEX_HOME, and what the person adds to the entry stays', async () => {
  const { home, ok } = await emptyHome();
  const file = join(home, 'config.toml');
  await ok('connect', 'codex');
  save(file, textOf(file).replace(/command = .*/, 'command = "/gone"\ntool_timeout_sec = 90'));

  await ok('connect', 'codex');
  const entry = parseToml(textOf(file)).mcp_servers.holdall;
  expect(entry).toMatchObject({ command: process.execPath, tool_timeout_sec: 90 });
  const { call } = await start(entry, home);
  expect((await call('memory_write', { path: 'tea', body: 'Oolong.' })).path).toBe('tea');
});

test('secrets are neither printed nor written unless asked for', async () => {
  const key = Buffer.alloc(32, 7).toString('base64');
  const { home, place, cursor, ok, fails } = await emptyHome({ HOLDALL_MASTER_KEY: key });

  const { stdout, stderr } = await runCommand(place, ['connect', 'vscode', '--print']);
  expect(JSON.parse(stdout).servers.holdall).toMatchObject({ type: 'stdio' });
  expect(stdout + stderr).not.toContain(key);
  expect(await fails('connect', 'cursor')).toMatch(/needs HOLDALL_MASTER_KEY.*--with-secrets/);
  expect(fs.readdirSync(home)).toEqual([]);

  expect(await ok('connect', 'cursor', '--with-secrets')).not.toContain(key);
  await ok('connect', 'cursor');
  expect(JSON.parse(textOf(cursor)).mcpServers.holdall.env.HOLDALL_MASTER_KEY).toBe(key);
});

test('a broken config, or another server under our name, is left alone, and no grant is made', async () => {
  const { cursor, ok, fails, json } = await emptyHome();
  for (const [text, message] of [
    ['{"mcpServers": {', /is not valid JSON \(line 1.*left as it is/],
    ['{"mcpServers": {"holdall": {"url": "https://memory.example/mcp"}}}', /another server.*--yes/],
  ]) {
    save(cursor, text);
    expect(await fails('connect', 'cursor')).toMatch(message);
    expect(textOf(cursor)).toBe(text);
  }
  await ok('connect', 'cursor', '--undo');
  expect(textOf(cursor)).toContain('memory.example');
  expect(fs.readdirSync(dirname(cursor))).toEqual(['mcp.json']);
  expect((await json('grants')).grants).toEqual([]);
});

test('an entry that leads to another database is not ours to remove', async () => {
  const { place, cursor, ok } = await emptyHome();
  const env = { HOLDALL_DATA: place.HOLDALL_DATA, HOLDALL_DATABASE_URL: 'postgres://db.example/x' };
  const holdall = { command: 'node', args: ['stdio', '--client', 'cursor'], env };
  save(cursor, JSON.stringify({ mcpServers: { holdall } }));
  await ok('connect', 'cursor', '--undo');
  expect(JSON.parse(textOf(cursor)).mcpServers).toEqual({ holdall });
});

onPosix('a link stays a link, and the mode stays unless secrets go in', () => {
  const folder = tempFolder();
  const [link, target] = [join(folder, 'mcp.json'), join(folder, 'dotfiles', 'mcp.json')];
  fs.symlinkSync(join('dotfiles', 'mcp.json'), link);

  writeConfig(readConfig(link), 'first');
  expect(modeOf(target)).toBe(0o600);
  fs.chmodSync(target, 0o664);
  const backup = writeConfig(readConfig(link), 'second');
  expect([modeOf(target), modeOf(backup)]).toEqual([0o664, 0o600]);
  writeConfig(readConfig(link), 'third', { holdsSecrets: true });

  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
  expect([textOf(target), modeOf(target), textOf(backup)]).toEqual(['third', 0o600, 'first']);
  expect(fs.readdirSync(dirname(target))).toEqual(['mcp.json']);
});

test('a file that changed since it was read, or that is not UTF-8, is not overwritten', () => {
  const path = join(tempFolder(), 'mcp.json');
  save(path, '{}');
  const file = readConfig(path);
  save(path, '{"new": 1}');
  expect(() => writeConfig(file, 'ours')).toThrow('changed by another program');
  expect(textOf(path)).toBe('{"new": 1}');

  for (const encoding of ['utf16le', 'latin1']) {
    save(path, Buffer.from('{"é": 1}', encoding));
    expect(() => readConfig(path)).toThrow('is not saved as UTF-8');
  }
});

const entryOf = (path) => JSON.parse(textOf(path)).mcpServers.holdall;

test('additions outlast a repeat and a move, and our own variables follow the settings', async () => {
  const { place, cursor, ok } = await emptyHome({ HOLDALL_MODELS: tempFolder() });
  await ok('connect', 'cursor');
  const first = entryOf(cursor);
  expect(first.env).toMatchObject({ HOLDALL_EMBEDDER: 'none', HOLDALL_MODELS: expect.any(String) });
  const args = ['--no-warnings', ...first.args, '--yes'];
  const holdall = { ...first, args, disabled: true, env: { ...first.env, MINE: '1' } };
  const edited = JSON.stringify({ mcpServers: { holdall } }).replace('"env"', '/* mine */"env"');
  save(cursor, edited);
  await ok('connect', 'cursor');
  expect(textOf(cursor)).toBe(edited);

  const HOLDALL_DATA = join(tempFolder(), 'moved');
  fs.renameSync(place.HOLDALL_DATA, HOLDALL_DATA);
  const moved = { ...place, HOLDALL_DATA, HOLDALL_EMBEDDER: '', HOLDALL_MODELS: '' };
  await commandAt(moved).ok('connect', 'cursor');
  expect(entryOf(cursor)).toEqual({ ...holdall, env: { HOLDALL_DATA, MINE: '1' } });

  const other = commandAt({ ...place, HOLDALL_DATA: tempFolder() });
  expect(await other.fails('connect', 'cursor')).toMatch(/leads to other data.*--yes/);
});

test('undo stops at a mistyped file and names a backup with secrets, and print then warns', async () => {
  const HOLDALL_MASTER_KEY = Buffer.alloc(32, 7).toString('base64');
  const { home, place, cursor, ok, fails, json } = await emptyHome({ HOLDALL_MASTER_KEY });
  const said = async (option) => (await runCommand(place, ['connect', 'cursor', option])).stderr;
  await ok('connect', 'cursor', '--with-secrets');
  const typo = join(home, 'typo.json');
  expect(await fails('connect', 'cursor', '--undo', '--config', typo)).toMatch(
    /nothing was changed/,
  );
  expect((await json('grants')).grants).toMatchObject([{ status: 'active' }]);
  expect(await said('--print')).not.toContain('cannot start');

  const undone = await said('--undo');
  expect(undone).toContain(`${cursor}.holdall-backup-1 still holds HOLDALL_MASTER_KEY`);
  expect(undone).not.toContain(HOLDALL_MASTER_KEY);
  expect(await said('--print')).toContain('cannot start');
});
