import { createReadStream, existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { commandAt, spawnServe } from '../support/command.js';
import { connectOver, connectOverHttp, REVISIONS } from '../support/mcp-client.js';
import { neverAnswer, placeWithoutModel } from '../support/model-hub.js';
import { modelsFolder } from '../support/parts.js';
import { emptyPlace, tempFolder } from '../support/places.js';

test('B3, A28: serve says where everything is, and its stdio config works as printed', async () => {
  const home = tempFolder();
  const place = await emptyPlace('sqlite', {
    HOME: home,
    USERPROFILE: home,
    HOLDALL_DATA: '~/notes',
  });
  const { url, origin, enrolmentLink, output, stop } = await spawnServe(place);
  expect(output.stdout).toContain(`Data folder  ${join(home, 'notes')}\n`);
  expect(output.stdout).toContain(`Dashboard    ${origin}\n`);
  expect(existsSync(join(home, 'notes', 'holdall.db'))).toBe(true);
  expect(enrolmentLink).toContain(`${origin}/enrol?`);

  const config = JSON.parse(/\{"mcpServers".*\}/s.exec(output.stdout)[0]).mcpServers.holdall;
  expect([config.command, config.args[0]].every(isAbsolute)).toBe(true);
  const desktop = await connectOver(new StdioClientTransport(config), { revision: REVISIONS[1] });
  await desktop.call('memory_write', { path: 'shared', body: 'From the desktop' });

  const { ok, fails, json } = commandAt(place);
  const web = await connectOverHttp(url, (await ok('token', 'create', 'web')).trim());
  expect((await web.call('memory_read', { path: 'shared' })).body).toBe('From the desktop');
  expect((await json('status')).dashboard).toBe(origin);
  expect(await fails('serve', '--port', new URL(url).port)).toContain('is in use');
  expect(await stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
});

test('a download that hangs delays neither start nor stop', async () => {
  const { place, asked } = await placeWithoutModel(neverAnswer);
  const { origin, stop } = await spawnServe(place);
  await asked;
  expect((await fetch(`${origin}/healthz`)).status).toBe(200);
  const { code, stderr } = await stop();
  expect(code).toBe(0);
  expect(stderr).toMatch(/^Downloading [^\n]*\n$/);
});

test('B27: without a model it serves on keywords, and explains', async () => {
  const { place } = await placeWithoutModel((_request, response) => response.writeHead(404).end());
  const { printed } = await spawnServe(place);
  await printed(/could not be downloaded.*Search runs on keywords/, 'stderr');
  expect(await commandAt(place).json('status')).toMatchObject({ embedder: null });
});

test.skipIf(!modelsFolder)('off a terminal, the download reports in plain lines', async () => {
  const { place } = await placeWithoutModel((request, response) => {
    const [, file] = /\/resolve\/[^/]+\/(.*)/.exec(request.url);
    createReadStream(join(modelsFolder, 'all-MiniLM-L6-v2', file)).pipe(response);
  });
  const { printed, output } = await spawnServe(place);
  await printed(/The model is here.*\n/, 'stderr');
  expect(output.stderr).toMatch(/^Downloading .*\n(Downloaded \d+% of \d+ MB\.\n){4}The model/);
});
