import { expect, test } from 'vitest';
import { HOUR, toUtc } from '../../src/pcp/time.ts';
import { listAudit } from '../../src/people/audit.ts';
import { getProfile } from '../../src/profile/get-profile.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';

const actionsOf = ({ entries }) => entries.map((entry) => entry.action);

onEachDatabase('audit_list', (database) => {
  test('lists every call newest first, by each filter, and without content', async () => {
    const { connect, clock } = await startHoldall({ database });
    const other = await connect(undefined, { name: 'other' });
    const { call, fail } = await connect(EVERY_SCOPE);
    await call('profile_update', { namespace: 'pcp.health', patch: { blood_type: 'canary' } });
    await fail('profile_update', { patch: { canary: 1 } });
    clock.advance(2 * HOUR);
    const between = toUtc(clock() - HOUR);
    await other.call('profile_get');

    const { entries } = await call('audit_list');
    expect(entries.slice(0, 3)).toMatchObject([
      { action: 'profile_get', client: 'other', categories: ['profile.core'], outcome: 'ok' },
      { action: 'profile_update', outcome: 'invalid_input' },
      { action: 'profile_update', categories: ['profile.health'], outcome: 'ok' },
    ]);
    expect(JSON.stringify(entries)).not.toContain('canary');

    const listed = async (filter) => actionsOf(await call('audit_list', filter));
    expect(await listed({ since: between })).toEqual(['audit_list', 'profile_get']);
    expect(await listed({ until: between, limit: 1 })).toEqual(['profile_update']);
    expect(await listed({ grant: entries[0].grant })).toEqual(['profile_get']);
    expect(await listed({ category: 'profile.health' })).toEqual(['profile_update']);
    expect(await listed({ category: 'profile' })).toEqual([]);
    expect(await listed({ principal: 'human:nobody' })).toEqual([]);
  });

  test('cursors give each entry once, and reveal no position', async () => {
    const { call, fail } = await (await startHoldall({ database })).connect(EVERY_SCOPE);
    for (let count = 0; count < 6; count++) {
      await call('profile_get');
    }
    const filter = { category: 'profile.core' };
    const all = await call('audit_list', filter);
    const first = await call('audit_list', { ...filter, limit: 3 });
    const again = await call('audit_list', { ...filter, limit: 3 });
    await call('profile_get');
    const second = await call('audit_list', { ...filter, limit: 3, cursor: first.next_cursor });

    expect([...first.entries, ...second.entries]).toEqual(all.entries);
    expect(second.next_cursor).toBeUndefined();
    expect(again.next_cursor).not.toBe(first.next_cursor);

    const stranger = await (await startHoldall({ database })).connect(EVERY_SCOPE);
    for (const error of [
      await fail('audit_list', { cursor: '3' }),
      await stranger.fail('audit_list', { cursor: first.next_cursor }),
    ]) {
      expect(error.code).toBe('invalid_input');
    }
  });

  test('another principal sees only its own entries, less what it may no longer read', async () => {
    const { host, newToken, asOwner } = await startHoldall({ database });
    // A personal context has no way to add a second principal yet, so one is put on a real grant.
    const asAgent = async (scopes, operation, input = {}) => {
      const caller = await host.gate.byToken(await newToken(scopes));
      return host.runner.run({ ...caller, principal: 'agent:helper' }, operation, input);
    };
    await asOwner(getProfile);
    await asAgent(EVERY_SCOPE, getProfile);

    const narrow = ['audit:read', 'profile.core:read'];
    expect((await asAgent(narrow, listAudit)).entries).toMatchObject([
      { principal: 'agent:helper', action: 'profile_get', categories: ['profile.core'] },
    ]);
    expect(await asAgent(narrow, listAudit, { principal: 'human:owner' })).toEqual({ entries: [] });
    expect(await asAgent(narrow, listAudit, { category: 'profile.health' })).toEqual({
      entries: [],
    });
    expect((await asOwner(listAudit, { category: 'profile.health' })).entries).toHaveLength(2);
  });
});

test('the default grant cannot read the log', async () => {
  const { client, raw } = await (await startHoldall()).connect();
  expect((await client.listTools()).tools.map((tool) => tool.name)).not.toContain('audit_list');
  await expect(raw('audit_list')).rejects.toThrow(/audit:read/);
});
