import { expect, it } from 'vitest';
import { createBucket } from '../../src/people/buckets/create.ts';
import { addDelegation } from '../../src/people/delegations.ts';
import { editGrant } from '../../src/people/grant-changes.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';

const actionsOf = ({ entries }) => entries.map(({ action }) => action);

onEachDatabase('the log under limits', (database) => {
  it('B25: shows a narrowed grant no call of another, and no count from other buckets', async () => {
    const holdall = await startHoldall({ database });
    await holdall.asOwner(createBucket, { name: 'work' });
    const [other, { call }] = [
      await holdall.connect(EVERY_SCOPE),
      await holdall.connect(EVERY_SCOPE),
    ];
    await other.call('memory_write', { path: 'home', body: 'Shed' });
    await call('memory_list');
    const [own, foreign] = (await call('audit_list')).entries;
    expect(own.counts).toEqual({ returned: 1 });

    await holdall.asOwner(editGrant, { id: own.grant, partitions: [{ name: 'work' }] });
    const log = await call('audit_list');
    expect(actionsOf(log)).toEqual(['audit_list', 'memory_list']);
    expect(Object.keys(log.entries[1])).not.toContain('counts');
    expect(JSON.stringify(log)).not.toMatch(/default|pg_/);
    expect((await call('audit_list', { grant: foreign.grant })).entries).toEqual([]);
  });

  it("keeps an agent's calls for one person from another, and from itself", async () => {
    const team = await addContext(await startHoldall({ database }));
    const scopes = ['memory:read', 'audit:read'];
    await team.add('agent:helper', 'viewer');
    const actingFor = async (human) => {
      await team.add(human, 'viewer');
      await team.asOwner(addDelegation, { agent: 'agent:helper', human });
      return team.connect('agent:helper', { scopes, on_behalf_of: human });
    };
    const [first, second] = [await actingFor('human:first'), await actingFor('human:second')];
    const alone = await team.connect('agent:helper', { scopes });
    await first.call('memory_list');

    expect(actionsOf(await first.call('audit_list'))).toEqual(['memory_list']);
    expect(actionsOf(await second.call('audit_list'))).toEqual([]);
    expect(actionsOf(await alone.call('audit_list'))).toEqual([]);
  });
});

it("a brief names the caller's buckets, within its budget", async () => {
  const holdall = await startHoldall();
  const { call, raw } = await holdall.connect();
  expect(await call('context_brief')).not.toHaveProperty('partitions');
  for (let index = 0; index < 12; index++) {
    await holdall.asOwner(createBucket, {
      name: `b${index}`,
      description: 'About <it>. '.repeat(20),
    });
  }
  const narrowed = await holdall.connectWith({ partitions: [{ name: 'b3', level: 'read' }] });
  expect((await narrowed.call('context_brief')).partitions).toMatchObject([
    { name: 'b3', access: ['read'] },
  ]);

  const { structuredContent: brief, content } = await raw('context_brief', { token_budget: 600 });
  expect(brief).toMatchObject({ truncated: true, notes: ['See partition_list for the rest.'] });
  expect(content[0].text).toContain('partition="b0"');
  expect(Math.max(JSON.stringify(brief).length, content[0].text.length)).toBeLessThan(2400);
});
