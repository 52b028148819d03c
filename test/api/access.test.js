import { expect, it } from 'vitest';
import { ROUTES } from '../../src/http/api/table/index.ts';
import { CALLS_PER_MINUTE } from '../../src/pcp/limits.ts';
import { DAY } from '../../src/pcp/time.ts';
import { removeMember, updateMember } from '../../src/people/members.ts';
import { changePassword } from '../../src/people/password-changes.ts';
import { startEnrolled } from '../oauth/flow.js';
import { commandAt } from '../support/command.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { addContext } from '../support/team.js';
import { apiAt, bearer, scriptAt } from './client.js';

it('takes no MCP token at any route, and no management token at the MCP endpoint', async () => {
  const holdall = await startEnrolled();
  const { token, grant } = await scriptAt(holdall);
  expect((await postMcp(holdall.url, token, toolCall('context_brief'))).status).toBe(401);
  expect(await holdall.host.gate.byGrant(grant.id, 'mcp')).toBeUndefined();

  const withMcpToken = {
    cookie: holdall.owner.cookie,
    ...bearer(await holdall.newToken(EVERY_SCOPE)),
  };
  for (const headers of [{}, withMcpToken]) {
    expect(await apiAt(holdall, '', headers).status('GET')).toBe(401);
    for (const { method, path } of ROUTES) {
      const address = `${method} ${path.replace(/[{}]/g, '')}`;
      expect(await apiAt(holdall, 'me', headers).status(address), address).toBe(401);
    }
  }
});

it("takes a signed-in browser only from Holdall's own pages, and only with JSON", async () => {
  const holdall = await startEnrolled();
  const { origin, owner } = holdall;
  const { ok, status } = apiAt(holdall, 'me', { cookie: owner.cookie });
  const note = { body: 'Text' };

  expect(await status('POST /pages', note)).toBe(403);
  expect(await status('DELETE /page?path=a')).toBe(403);
  for (const other of ['http://127.0.0.1:1', 'null', 'https://site.example']) {
    expect(await status('POST /pages', note, { origin: other })).toBe(403);
  }
  expect(await status('GET /me', undefined, { 'sec-fetch-site': 'same-site' })).toBe(403);
  expect(await status('POST /pages', note, { origin, 'content-type': 'text/plain' })).toBe(400);
  expect((await ok('GET /pages')).total).toBe(0);

  expect(await status('POST /pages', note, { origin })).toBe(201);
  expect(await status('POST /management-tokens', { name: 'a' }, { origin })).toBe(201);
  holdall.clock.advance(DAY);
  expect(await status('GET /me')).toBe(401);
});

it('answers an unknown context as one that the caller is not in', async () => {
  const holdall = await startHoldall();
  await addContext(holdall);
  const { token } = await scriptAt(holdall);
  const enrolled = await startEnrolled();
  const team = await addContext(enrolled, { organization: 'Shop' });
  const cookie = { cookie: enrolled.owner.cookie };
  const handles = async (...at) => (await apiAt(...at).ok('GET')).contexts.map((it) => it.handle);
  expect(await handles(enrolled, '', cookie)).toEqual(['me', 'team']);

  await team.add('human:a', 'editor', { admin: true });
  const { principal } = await apiAt(enrolled, 'team', cookie).ok('GET /me');
  await team.as('human:a', removeMember, { id: principal });
  for (const [server, headers, status] of [
    [holdall, bearer(token), 401],
    [enrolled, cookie, 404],
  ]) {
    const answer = await apiAt(server, 'team', headers).send('GET /me');
    expect(answer.status).toBe(status);
    expect(await apiAt(server, 'absent', headers).send('GET /me')).toEqual(answer);
    expect(await handles(server, '', headers)).toEqual(['me']);
  }
});

it('is made, listed and revoked at the command line, and logged under its id', async () => {
  const holdall = await startHoldall();
  const command = commandAt(holdall.place);
  const token = (await command.ok('token', 'create', 'backup', '--management')).trim();
  const { ok, status } = apiAt(holdall, 'me', bearer(token));
  await ok('GET /pages');

  const [grant] = JSON.parse(await command.ok('token', 'list', '--json')).grants;
  expect(grant).toMatchObject({ kind: 'management', last_used: expect.any(String) });
  expect((await ok(`GET /audit?grant=${grant.id}`)).entries).toMatchObject([
    { action: 'memory_list', client: 'api:backup', channel: 'management' },
  ]);
  await command.ok('token', 'revoke', 'backup');
  expect(await status('GET /me')).toBe(401);
});

it('cannot outlast its date, or touch a way to sign in', async () => {
  const holdall = await startEnrolled();
  const team = await addContext(holdall, { organization: 'Shop' });
  await team.add('human:a', 'editor');
  const { status, token, grant } = await scriptAt(holdall, 'team', team, { name: 'cli' });

  expect(await status('POST /management-tokens', { name: 'again' })).toBe(403);
  expect(await status(`POST /grants/${grant.id}/rotate`, {})).toBe(409);
  expect(await status(`PATCH /grants/${grant.id}`, { scopes: ['memory:read'] })).toBe(409);
  expect(await status('POST /tokens', { name: 'posing', principal: 'human:a' })).toBe(403);
  for (const address of [
    'POST /principals/human:a/invitation',
    'PUT /provider',
    'PUT /provider/policy',
    'POST /principals/human:a/bind',
  ]) {
    expect(await status(address, {}), address).toBe(403);
  }
  const caller = await holdall.host.gate.byManagementToken(token);
  await expect(
    holdall.host.runner.run(caller, changePassword, { password: 'a long new passphrase' }),
  ).rejects.toMatchObject({ code: 'forbidden' });

  holdall.clock.advance(29 * DAY);
  expect(await status('GET /me')).toBe(200);
  holdall.clock.advance(DAY);
  expect(await status('GET /me')).toBe(401);
});

it("has only its person's powers, and ends with them", async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall);
  await team.add('human:a', 'viewer');
  const { ok, status } = await scriptAt(holdall, 'team', team, { principal: 'human:a' });

  expect(await ok('GET /me')).toMatchObject({ principal: 'human:a', is_controller: false });
  expect(await status('POST /pages', { body: 'Text' })).toBe(403);
  expect(await status('POST /principals', { id: 'human:b' })).toBe(403);
  await team.asOwner(updateMember, { id: 'human:a', status: 'suspended' });
  expect(await status('GET /me')).toBe(401);
  await team.asOwner(removeMember, { id: 'human:a' });
  expect(await status('GET /me')).toBe(401);
});

it('invites a member from the browser, and hands the context over to them', async () => {
  const holdall = await startEnrolled();
  const team = await addContext(holdall);
  const owner = apiAt(holdall, 'team', { cookie: holdall.owner.cookie, origin: holdall.origin });
  await owner.ok('POST /principals', { id: 'human:a' });
  expect((await owner.ok('POST /principals/human:a/invitation', {})).path).toMatch(/^\/join\?key=/);

  const member = await scriptAt(holdall, 'team', team, { principal: 'human:a' });
  expect(await member.status('POST /transfer/accept', {})).toBe(404);
  await owner.ok('PUT /transfer', { to: 'human:a' });
  await team.add('b');
  const other = await scriptAt(holdall, 'team', team, { name: 'other', principal: 'b' });
  expect(await other.ok('GET /transfer')).toEqual({ offer: null });
  expect(await member.ok('GET /transfer')).toEqual({ offer: { to: 'human:a' } });
  await member.ok('POST /transfer/accept', {});
  expect(await owner.ok('GET /me')).toMatchObject({ controller: 'human:a', is_controller: false });
});

it('limits the calls of one token, and not those of another', async () => {
  const holdall = await startHoldall({ settings: { HOLDALL_RATE_LIMIT: 'on' } });
  const busy = await scriptAt(holdall);
  const call = () => fetch(`${holdall.origin}/api/contexts/me/me`, { headers: bearer(busy.token) });
  for (let calls = 0; calls < CALLS_PER_MINUTE; calls += 50) {
    await Promise.all(Array.from({ length: 50 }, async () => (await call()).text()));
  }
  const refused = await call();
  expect(refused.status).toBe(429);
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
  expect(await (await scriptAt(holdall, 'me', holdall, { name: 'b' })).status('GET /me')).toBe(200);
});
