import { expect, test } from 'vitest';
import { DAY } from '../../src/pcp/time.ts';
import { listGrants } from '../../src/people/grants.ts';
import { createManagementToken } from '../../src/people/management-tokens.ts';
import { allowStdioClient } from '../../src/people/stdio-grants.ts';
import { createToken, rotateToken } from '../../src/people/tokens.ts';
import { commandAt } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';

function statusesAt(url, tool = 'profile_get') {
  return (...tokens) =>
    Promise.all(tokens.map(async (t) => (await postMcp(url, t.trim(), toolCall(tool))).status));
}

onEachDatabase('the life of a personal token', (database) => {
  test('rotation ends the old one after the overlap, which a later one never extends', async () => {
    const { url, clock, asOwner } = await startHoldall({ database });
    const statuses = statusesAt(url);
    const { token: first, grant } = await asOwner(createToken, { name: 'script' });
    const rotate = async (overlap_ms) =>
      (await asOwner(rotateToken, { id: grant.id, overlap_ms })).token;

    const second = await rotate(DAY);
    const third = await rotate(7 * DAY);
    expect(await statuses(first, second, third)).toEqual([200, 200, 200]);
    clock.advance(DAY);
    expect(await statuses(first, second, third)).toEqual([401, 200, 200]);
    const fourth = await rotate();
    expect(await statuses(second, third, fourth)).toEqual([401, 401, 200]);
    expect((await asOwner(listGrants, { include_ended: true })).grants).toHaveLength(1);
  });

  test('it ends after 90 idle days, whatever its date; a stdio grant does not', async () => {
    const { url, clock, asOwner, newToken, host } = await startHoldall({ database });
    const statuses = statusesAt(url);
    const [used, idle] = [await newToken(undefined, 'used'), await newToken(undefined, 'idle')];
    const dated = await asOwner(createToken, { name: 'dated', lifetime_ms: 365 * DAY });
    const script = await asOwner(createManagementToken, { name: 'api', lifetime_ms: 365 * DAY });
    expect(dated.grant.idle_until < dated.grant.expires).toBe(true);
    const stdio = await asOwner(allowStdioClient, { name: 'editor' });

    clock.advance(89 * DAY);
    expect(await statuses(used)).toEqual([200]);
    clock.advance(DAY);
    expect(await statuses(used, idle, dated.token)).toEqual([200, 401, 401]);
    expect(await host.gate.byManagementToken(script.token)).toBeUndefined();
    expect(await host.gate.byGrant(stdio.id, 'mcp')).toBeDefined();

    const { grants } = await asOwner(listGrants, { include_ended: true });
    const ended = grants.filter(({ status }) => status === 'expired');
    expect(ended.map(({ client }) => client.name).sort()).toEqual(['api', 'dated', 'idle']);
    for (const { id } of [dated.grant, stdio]) {
      await expect(asOwner(rotateToken, { id })).rejects.toMatchObject({ code: 'conflict' });
    }
  });
});

test('allowing a stdio client again changes its grant in place', async () => {
  const { asOwner, host } = await startHoldall();
  const { id } = await asOwner(allowStdioClient, { name: 'editor', toolset: 'chatgpt' });
  const changed = await asOwner(allowStdioClient, { name: 'Editor', scopes: ['audit:read'] });
  expect(changed).toMatchObject({ id, toolset: 'chatgpt' });
  expect((await host.gate.byGrant(id, 'mcp')).grant.scopes).toEqual(['audit:read']);
});

test('`grants edit` and `token rotate` act on a running server', async () => {
  const { place, url, newToken, asOwner } = await startHoldall();
  const { ok, fails } = commandAt(place);
  const statuses = statusesAt(url, 'audit_list');
  const old = await newToken(['memory:read'], 'script');

  await ok('grants', 'edit', 'script', '--add', 'audit:read', '--tools', 'chatgpt');
  const { grants } = await asOwner(listGrants);
  expect(grants).toMatchObject([{ scopes: ['memory:read', 'audit:read'], toolset: 'chatgpt' }]);
  expect(await fails('grants', 'edit', 'script', '--refresh-grace', 'on')).toContain(
    'only an OAuth',
  );

  const fresh = await ok('token', 'rotate', 'script', '--overlap', '7d');
  expect(fresh).toMatch(/^holdall_pat_[\w-]+\n$/);
  expect(await statuses(old, fresh)).toEqual([200, 200]);
});
