import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { expect, it } from 'vitest';
import { listMemory } from '../../src/search/list-pages.ts';
import { spawnCommand, spawnServe } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { connectOverHttp, postMcp, toolCall } from '../support/mcp-client.js';
import { capped, expectPeakBelow } from './capped.js';

// Spelt out, so that a changed constant fails here and the docs get changed with it.
const MIB = 2 ** 20;
const REQUEST = 4 * MIB;
const PAGE = MIB;
const NESTING = 64;
const RESULT_TOKENS = 20_000;
const CALLS = 1200;

/** A write whose JSON has exactly this many bytes. */
function writeOfSize(path, bytes) {
  const message = { jsonrpc: '2.0', id: path, ...toolCall('memory_write', { path, body: 'Tea' }) };
  return JSON.stringify(message).padEnd(bytes);
}

/** Arguments in which a value lies this deep. They and their frontmatter are two of the levels. */
function nestedWrite(path, levels) {
  const x_deep = JSON.parse(`${'['.repeat(levels - 2)}0${']'.repeat(levels - 2)}`);
  return { path, body: 'Tea', frontmatter: { title: 'Deep', x_deep } };
}

async function pathsIn(holdall) {
  return (await holdall.asOwner(listMemory)).pages.map(({ path }) => path).sort();
}

it('over HTTP, each limit of a call passes at its size and is refused one past it', async () => {
  const holdall = await startHoldall();
  const server = await spawnServe(capped({ ...holdall.place, HOLDALL_RATE_LIMIT: 'on' }));
  const { call, fail, raw, token } = await connectOverHttp(server.url, await holdall.newToken());

  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const post = (body) => fetch(server.url, { method: 'POST', headers, body });
  expect((await post(writeOfSize('request', REQUEST))).status).toBe(200);
  const tooLong = await post(writeOfSize('refused', REQUEST + 1));
  expect([tooLong.status, await tooLong.text()]).toEqual([
    413,
    expect.stringContaining(`${REQUEST}`),
  ]);

  // Bytes count, not characters.
  const body = 'Tee für zwei ☕\n'.repeat(PAGE / 32).padEnd(PAGE - (3 * PAGE) / 32, 'more tea ');
  expect(Buffer.byteLength(body)).toBe(PAGE);
  await call('memory_write', { path: 'page', body });
  await call('memory_write', nestedWrite('nested', NESTING));
  for (const [args, limit] of [
    [{ path: 'refused', body: `${body}!` }, PAGE],
    [{ path: 'page', body: '!', mode: 'append' }, PAGE],
    [nestedWrite('refused', NESTING + 1), NESTING],
  ]) {
    const message = expect.stringContaining(`${limit}`);
    expect(await fail('memory_write', args)).toMatchObject({ code: 'too_large', message });
  }
  const bottomless = JSON.stringify(toolCall('memory_write', { path: 'refused', body: 'DEEP' }))
    .replace('{', '{"jsonrpc":"2.0","id":1,')
    .replace('"DEEP"', '['.repeat(100_000) + ']'.repeat(100_000));
  expect(await (await post(bottomless)).text()).toContain('too_large');

  let read = '';
  for (let offset = 0; offset !== undefined; ) {
    const { content, structuredContent } = await raw('memory_read', { path: 'page', offset });
    expect(content[0].text.length).toBeLessThan(4 * RESULT_TOKENS);
    read += structuredContent.body;
    offset = structuredContent.next_offset;
  }
  expect(read === body).toBe(true);

  const busy = await holdall.newToken();
  const batch = Array.from({ length: 100 }, (_, id) => ({
    jsonrpc: '2.0',
    id,
    ...toolCall('profile_get'),
  }));
  for (let sent = 0; sent < CALLS; sent += batch.length) {
    const answers = await (await postMcp(server.url, busy, batch)).json();
    expect(answers.filter(({ result }) => !result.isError)).toHaveLength(batch.length);
  }
  const late = await postMcp(
    server.url,
    busy,
    toolCall('memory_write', { path: 'refused', body: 'Tea' }),
  );
  expect(await late.text()).toMatch(/rate_limited: more than 1200 calls a minute; try again in/);

  expectPeakBelow(400, await server.stop());
  expect(await pathsIn(holdall)).toEqual(['nested', 'page', 'request']);
});

it('over stdio, a line passes at the limit, and no longer one is kept', async () => {
  const holdall = await startHoldall();
  const { child, ended, printed } = spawnCommand(capped(holdall.place), ['stdio']);
  const clientInfo = { name: 'test', version: '1' };
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
  const lines = [
    `${JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'initialize', params })}\n`,
    `${writeOfSize('refused', REQUEST + 1)}\n`,
    writeOfSize('endless', MIB),
    ...Array(400).fill(Buffer.alloc(MIB, ' ')),
    `\n${writeOfSize('request', REQUEST)}\n`,
  ];

  await pipeline(Readable.from(lines), child.stdin, { end: false });
  await printed(/"id":"request"/);
  child.stdin.end();

  const outcome = await ended;
  expect(outcome.stdout.match(/too_large/g)).toHaveLength(2);
  expectPeakBelow(350, outcome);
  expect(await pathsIn(holdall)).toEqual(['request']);
});
