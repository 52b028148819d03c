import { expect, test } from 'vitest';
import { beginRotation } from '../../src/custody/rotate.ts';
import { resolveProposal } from '../../src/memory/review/resolve-proposal.ts';
import { proposePage, writePage } from '../../src/memory/write-page.ts';
import { HOUR, toUtc } from '../../src/pcp/time.ts';
import { listAudit } from '../../src/people/audit.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { shareBucket } from '../../src/people/buckets/manage.ts';
import { editGrant } from '../../src/people/grant-changes.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { removeMember } from '../../src/people/members.ts';
import { createToken } from '../../src/people/tokens.ts';
import { getProfile } from '../../src/profile/get-profile.ts';
import { scriptAt } from '../api/client.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';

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

test('logs each change of members, buckets, grants, reviews and keys, as PCP shapes it', async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall);
  const run = team.asOwner;
  const logged = async (category, work) => {
    const count = async () => (await run(listAudit, { category })).entries.length;
    const before = await count();
    const result = await work();
    expect(await count(), `${category}: ${work}`).toBeGreaterThan(before);
    return result;
  };
  const share = { name: 'default', principal: 'human:ana', role: 'viewer' };

  await logged('principal', () => team.add('ana'));
  await logged('partition', () => run(shareBucket, share));
  const { grant } = await logged('grant', () => run(createToken, { name: 'one' }));
  await logged('grant', () => run(editGrant, { id: grant.id, add: ['audit:read'] }));
  await logged('grant', () => run(revokeGrant, { id: grant.id }));
  const { path, revision } = await run(proposePage, { path: 'canary', body: 'Canary' });
  await logged('review', () => run(resolveProposal, { path, revision, verb: 'approve' }));
  await logged('principal', () => run(removeMember, { id: 'ana' }));
  await logged('key', () => run(beginRotation));

  const { entries } = await (await scriptAt(holdall, 'team', team)).ok('GET /audit?limit=100');
  const { call } = await team.connect(undefined, { scopes: ['audit:read'] });
  expect((await call('audit_list', { limit: 100 })).entries.length).toBeGreaterThan(entries.length);
  expect(JSON.stringify(entries)).not.toMatch(/canary/i);
});

test("drops from a member's entries the buckets, categories and ids that they have lost", async () => {
  const team = await addContext(await startHoldall());
  await team.add('ana', 'viewer');
  await team.asOwner(createBucket, { name: 'board' });
  const frontmatter = { title: 'Pay', partition: 'board', sensitivity: 'sensitive' };
  const { id } = await team.asOwner(writePage, { path: 'pay', body: 'Text', frontmatter });
  const access = { name: 'board', principal: 'human:ana' };
  await team.asOwner(shareBucket, { ...access, role: 'viewer' });
  const scopes = ['memory:read', 'audit:read'];
  const trusted = await team.connect('ana', { scopes: [...scopes, 'memory.sensitive:read'] });
  await trusted.call('memory_read', { id });
  await team.asOwner(shareBucket, { ...access, role: null });
  const { call, fail } = await team.connect('ana', { scopes });
  await fail('memory_read', { id });

  const { entries } = await call('audit_list');
  expect(actionsOf({ entries })).toEqual(['memory_read', 'memory_read']);
  expect(JSON.stringify(entries)).not.toMatch(new RegExp(`board|sensitive|${id}`));
  const whole = await team.asOwner(listAudit, {
    principal: 'human:ana',
    category: 'memory.sensitive',
  });
  expect(whole.entries).toMatchObject([{ partitions: ['board'], object_ids: [id] }]);
});
