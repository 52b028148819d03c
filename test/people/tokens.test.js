import { expect, test } from 'vitest';
import { DAY } from '../../src/pcp/time.ts';
import { commandAt, runCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { emptyPlace, onEachDatabase } from '../support/places.js';

onEachDatabase('personal access tokens', (database) => {
  test('are named, scoped, expiring, shown once, and revoked from the next request on', async () => {
    const { place, url, clock } = await startHoldall({ database });
    const { ok, json } = commandAt(place);
    const statusOf = async (token, tool = 'profile_get') =>
      (await postMcp(url, token.trim(), toolCall(tool))).status;

    const brief = await ok('token', 'create', 'brief', '--scopes', 'audit:read', '--expires', '2d');
    const lasting = await ok('token', 'create', 'lasting');
    expect(lasting).toMatch(/^holdall_pat_[\w-]+\n$/);
    expect(await statusOf(brief, 'audit_list')).toBe(200);
    expect(await statusOf(brief)).toBe(403);

    const listing = await json('token', 'list');
    expect(listing.grants).toMatchObject([
      { client: { name: 'brief' }, scopes: ['audit:read'], last_used: expect.any(String) },
      { client: { name: 'lasting' } },
    ]);
    expect(JSON.stringify(listing)).not.toContain('holdall_pat_');

    clock.advance(DAY);
    expect(await statusOf(brief, 'audit_list')).toBe(200);
    clock.advance(DAY);
    expect(await statusOf(brief, 'audit_list')).toBe(401);

    expect(await statusOf(lasting)).toBe(200);
    await ok('token', 'revoke', 'lasting');
    expect(await statusOf(lasting)).toBe(401);
  });
});

test('a token that cannot be made or revoked says why, and none is left behind', async () => {
  const place = await emptyPlace();
  const { fails, json } = commandAt(place);
  expect((await runCommand(place, ['token', 'create', 'taken'])).stderr).not.toContain(
    'holdall_pat',
  );

  const create = (...args) => fails('token', 'create', ...args);
  expect(await create('taken')).toContain('pick another name');
  expect(await create('new', '--scopes', 'memory:all')).toContain('memory:read');
  expect(await create('new', '--scopes', '')).toContain('scopes');
  expect(await create('new', '--expires', '30')).toContain('30d');
  expect(await fails('token', 'revoke', 'new')).toContain('holdall token list');
  expect((await json('token', 'list', '--all')).grants).toHaveLength(1);
});
