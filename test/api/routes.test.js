import { expect, it } from 'vitest';
import { startHoldall } from '../support/holdall.js';
import { connectOverHttp, postMcp, toolCall } from '../support/mcp-client.js';
import { addContext } from '../support/team.js';
import { scriptAt } from './client.js';

it('writes, finds, moves, deletes and restores a page', async () => {
  const { ok, status } = await scriptAt(await startHoldall());
  const frontmatter = { title: 'Shed', tags: ['garden', '2026'] };
  const { id } = await ok('POST /page', { path: '2026', body: 'Larch boards.', frontmatter });
  expect(await status('POST /pages', { body: 'Another.' })).toBe(201);

  expect((await ok('GET /page?path=2026&history=true&offset=6')).body).toBe('boards.');
  expect((await ok('GET /pages?tags=garden&tags=2026&limit=5')).pages).toMatchObject([{ id }]);
  expect((await ok('POST /search', { query: 'larch' })).results).toMatchObject([{ id }]);
  await ok('POST /page/move', { id, to: 'projects/shed' });
  await ok(`DELETE /page?id=${id}`);
  expect(await status(`GET /page?id=${id}`)).toBe(404);
  expect((await ok('GET /bin')).pages).toMatchObject([{ id }]);
  expect(await ok('POST /page/restore', { id })).toMatchObject({ path: 'projects/shed' });
  expect(await ok('GET /me')).toMatchObject({ is_controller: true, counts: { pages: 2 } });
});

it('patches the profile, and switches its extensions', async () => {
  const { ok, status } = await scriptAt(await startHoldall());
  await ok('PATCH /profile', { name: 'Owner' }, { 'content-type': 'application/merge-patch+json' });
  expect((await ok('GET /profile')).profile.name).toBe('Owner');
  expect((await ok('GET /profile/changes')).changes).toHaveLength(1);

  for (const enabled of [true, false]) {
    expect(await ok('PATCH /extensions/pcp.health', { enabled })).toMatchObject({ enabled });
  }
  expect(await status('PATCH /extensions/pcp.health', { enabled: 'no' })).toBe(400);
});

it('runs a team: members, buckets, tokens, review, delegation and offboarding', async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall);
  const { ok } = await scriptAt(holdall, 'team', team);
  await ok('POST /principals', { id: 'human:a/b' });
  const member = encodeURIComponent('human:a/b');
  await ok('POST /principals', { id: 'agent:bot', role: 'editor' });
  await ok('POST /partitions', { name: 'plans' });
  for (const principal of [member, 'agent:bot']) {
    await ok(`PUT /partitions/plans/access/${principal}`, { role: 'contributor' });
  }
  await ok(`PUT /delegations/agent:bot/${member}`, {});
  const terms = { name: 'bot', principal: 'agent:bot', on_behalf_of: 'human:a/b' };
  const { token, grant } = await ok('POST /tokens', terms);

  const bot = await connectOverHttp(team.url, token);
  const frontmatter = { title: 'Plan', partition: 'plans' };
  await bot.call('memory_write', { path: 'plan', body: 'Ship.', frontmatter });
  const [{ revision, path }] = (await ok('GET /proposals')).items;
  await ok(`POST /proposals/${revision}/resolve`, { path, verb: 'approve' });
  expect((await ok('GET /partitions')).buckets.at(-1)).toMatchObject({ name: 'plans', pages: 1 });
  expect((await ok('GET /client-progress')).clients).toMatchObject([{ step: 'first_call' }]);
  expect(await ok(`PATCH /grants/${grant.id}`, { scopes: ['memory:read'] })).toMatchObject({
    scopes: ['memory:read'],
  });

  await ok(`DELETE /principals/${member}`);
  expect((await postMcp(team.url, token, toolCall('memory_list'))).status).toBe(401);
});

it("answers bad input with PCP's codes, changes nothing, and logs it", async () => {
  const { ok, send, status } = await scriptAt(await startHoldall());
  const page = { path: 'a', body: 'Text' };
  await ok('POST /page', page);

  expect(await send('POST /page', { path: 'b' })).toMatchObject({
    status: 400,
    body: { error: { code: 'invalid_input', violations: ['body: is required'] } },
  });
  for (const [expected, ...request] of [
    [400, 'POST /page', '{"path":'],
    [400, 'POST /page', '[]'],
    [400, 'POST /page', { ...page, body: 'More', mdoe: 'append' }],
    [400, 'POST /page?mode=append', { ...page, body: 'More' }],
    [400, 'DELETE /page?path=a', { dry_run: true }],
    [400, 'GET /pages?limit=many'],
    [400, 'GET /pages?limit=1&limit=2'],
    [409, 'POST /page', { ...page, body: 'Other', mode: 'create' }],
    [413, 'POST /page', { ...page, body: 'x'.repeat(1_100_000) }],
    [501, 'GET /proposals'],
  ]) {
    expect(await status(...request), request[0]).toBe(expected);
  }
  expect(await status('GET /nothing')).toBe(404);
  expect((await ok('GET /page?path=a')).body).toBe('Text');
  const { entries } = await ok('GET /audit');
  expect(entries.filter(({ outcome }) => outcome !== 'ok')).toHaveLength(11);
});
