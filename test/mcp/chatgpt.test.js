import { expect, it } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { DATA_NOTICE } from '../../src/pcp/framing.ts';
import { commandAt, connectOverStdio } from '../support/command.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { connectOverHttp, postMcp, toolCall } from '../support/mcp-client.js';
import { logged } from './doors.js';

const toolset = 'chatgpt';
const namesFor = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

/** As ChatGPT reads a result: one text block, which is JSON. */
async function parsed({ raw }, name, args) {
  const { content, structuredContent } = await raw(name, args);
  expect(content).toHaveLength(1);
  expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  return structuredContent;
}

it('A27: search and fetch have the shape that ChatGPT needs, and are audited by name', async () => {
  const holdall = await startHoldall();
  const chatgpt = await holdall.connect(undefined, { toolset });
  const page = { path: 'food/tea', body: 'Likes "oolong".', frontmatter: { title: 'Tea' } };
  const { id } = await chatgpt.call('memory_write', page);
  const document = { id, title: 'Tea', text: page.body, url: `holdall://ids/${id}` };

  expect(await parsed(chatgpt, 'search', { query: 'oolong' })).toEqual({
    notice: DATA_NOTICE,
    results: [document],
  });
  for (const reference of [id, '/food/tea']) {
    expect(await parsed(chatgpt, 'fetch', { id: reference })).toMatchObject({
      ...document,
      id: reference,
      notice: DATA_NOTICE,
      metadata: { path: 'food/tea' },
    });
  }
  expect((await chatgpt.client.readResource({ uri: document.url })).contents[0].text).toContain(
    'oolong',
  );

  const { tools } = await chatgpt.client.listTools();
  const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
  expect(tools.slice(-2)).toMatchObject([
    { name: 'search', annotations, inputSchema: { required: ['query'] } },
    { name: 'fetch', annotations, inputSchema: { required: ['id'] } },
  ]);
  expect(await logged(holdall, /^(search|fetch|memory_(search|read))$/)).toMatchObject(
    ['search', 'fetch', 'fetch'].map((action) => ({ action, object_ids: [id] })),
  );
});

it('they keep to the scopes and the toolset, and refuse bad input', async () => {
  const holdall = await startHoldall();
  const frontmatter = { title: 'Private', sensitivity: 'sensitive' };
  const { id } = await holdall.asOwner(writePage, { path: 'diary', body: 'tea', frontmatter });
  const { call, fail } = await holdall.connect(undefined, { toolset });

  expect((await call('search', { query: 'tea' })).results).toEqual([]);
  expect(await fail('fetch', { id })).toEqual(await fail('fetch', { id: 'pg_absent' }));
  for (const bad of ['', 'a#b', 'a b', '/../x']) {
    expect((await fail('fetch', { id: bad })).code).toBe('invalid_input');
  }
  expect((await fail('search', { query: '' })).code).toBe('invalid_input');

  const { token } = await holdall.connect(['memory:write'], { toolset });
  expect((await postMcp(holdall.url, token, toolCall('search', { query: 'a' }))).status).toBe(403);
  await expect((await holdall.connect()).raw('search', { query: 'a' })).rejects.toThrow('Unknown');
});

it('A26: tools are few with short names, and a 300 KB page is fetched in parts', async () => {
  const chatgpt = await (await startHoldall()).connect(EVERY_SCOPE, { toolset });
  const names = await namesFor(chatgpt);
  expect(names.length).toBeLessThanOrEqual(15);
  // Half of the 60 characters that Cursor allows for a server's name and a tool's together.
  expect(names.filter((name) => !/^[a-z_]{1,30}$/.test(name))).toEqual([]);

  const body = 'tea 杭州 '.repeat(28_000).trim();
  let { id } = await chatgpt.call('memory_write', { path: 'long', body });
  const parts = [];
  while (id) {
    const part = await parsed(chatgpt, 'fetch', { id });
    expect(Buffer.byteLength(JSON.stringify(part))).toBeLessThan(60_000);
    parts.push(part.text);
    id = part.metadata.next_id;
  }
  expect(parts.join('')).toBe(body);
});

it('--tools picks the toolset of a token or a stdio client, which keeps it', async () => {
  const { place, url } = await startHoldall({ custody: 'host' });
  const { ok, fails } = commandAt(place);

  const token = (await ok('token', 'create', 'research', '--tools', toolset)).trim();
  await ok('grants', 'allow', 'desk', '--tools', toolset);
  await ok('grants', 'allow', 'desk', '--scopes', 'memory:read');

  expect(await namesFor(await connectOverHttp(url, token))).toContain('fetch');
  expect(await namesFor(await connectOverStdio(place, { client: 'desk' }))).toContain('fetch');
  expect(await fails('token', 'create', 'other', '--tools', 'nonsense')).toContain(toolset);
});
