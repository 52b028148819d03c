import { expect, it } from 'vitest';
import { listAudit } from '../../src/people/audit.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { shareBucket } from '../../src/people/buckets/manage.ts';
import { addDelegation, removeDelegation } from '../../src/people/delegations.ts';
import { listGrants } from '../../src/people/grants.ts';
import { addMember, listMembers, removeMember, updateMember } from '../../src/people/members.ts';
import { createToken } from '../../src/people/tokens.ts';
import { statusWith } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';

const scopes = ['memory:read', 'memory:write'];
const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });
const pathsOf = async ({ call }) =>
  (await call('memory_list')).pages.map(({ path }) => path).sort();

function write({ call }, partition) {
  const frontmatter = { title: 'Note', partition };
  return call('memory_write', { path: `in/${partition}`, body: 'A note.', frontmatter });
}

onEachDatabase('members', (database) => {
  const startTeam = async (terms) => addContext(await startHoldall({ database }), terms);

  it('have no rights until a bucket is shared, and no grant works while suspended', async () => {
    const team = await startTeam();
    await write(await team.connect('owner', { scopes }), 'default');
    expect(await team.add('ana')).toMatchObject({ id: 'human:ana', bound: false });
    const ana = await team.connect('ana');
    expect(await pathsOf(ana)).toEqual([]);

    await team.asOwner(shareBucket, { name: 'default', principal: 'human:ana', role: 'viewer' });
    expect(await pathsOf(ana)).toEqual(['in/default']);
    await refused(team.as('human:ana', addMember, { id: 'ben' }), 'forbidden');

    await team.asOwner(updateMember, { id: 'ana', status: 'suspended' });
    expect(await statusWith(team.url, ana.token)).toBe(401);
    await team.asOwner(updateMember, { id: 'ana', status: 'active' });
    expect(await pathsOf(ana)).toEqual(['in/default']);
  });

  it('an agent acting for a person reads what both can, and writes as both', async () => {
    const team = await startTeam();
    await team.add('ana', 'editor');
    await team.add('agent:scribe', 'editor');
    const owner = await team.connect('owner', { scopes });
    for (const [name, principal] of [
      ['hers', 'human:ana'],
      ['its', 'agent:scribe'],
    ]) {
      await team.asOwner(createBucket, { name });
      await team.asOwner(shareBucket, { name, principal, role: 'editor' });
      await write(owner, name);
    }
    const terms = { name: 'notes', principal: 'agent:scribe', on_behalf_of: 'ana', scopes };
    await refused(team.as('human:ana', createToken, terms), 'forbidden');

    const delegation = { agent: 'agent:scribe', human: 'ana' };
    await team.asOwner(addDelegation, delegation);
    expect((await team.context()).features).toContain('delegation');
    const forAna = await team.connect('agent:scribe', { on_behalf_of: 'ana', scopes });
    await write(forAna, 'default');
    expect(await pathsOf(forAna)).toEqual(['in/default']);
    expect(await pathsOf(await team.connect('agent:scribe'))).toEqual(['in/default', 'in/its']);

    const both = { principal: 'agent:scribe', on_behalf_of: 'human:ana' };
    const page = await owner.call('memory_read', { path: 'in/default' });
    expect(page.frontmatter.source).toMatchObject(both);
    const { entries } = await team.asOwner(listAudit, { principal: 'agent:scribe' });
    expect(entries.find(({ action }) => action === 'memory_write')).toMatchObject(both);

    const { token } = await team.as('human:ana', createToken, terms);
    await team.as('human:ana', removeDelegation, delegation);
    await team.asOwner(addDelegation, delegation);
    expect(await statusWith(team.url, token)).toBe(401);
    expect(await statusWith(team.url, forAna.token)).toBe(401);
  });

  it("a removed member's next call fails, and what they wrote stays", async () => {
    const team = await startTeam();
    await team.add('ana', 'editor');
    await team.add('agent:scribe', 'editor');
    await team.asOwner(addDelegation, { agent: 'agent:scribe', human: 'ana' });
    const { name } = await team.as('human:ana', createBucket, { label: 'Drafts' });
    const ana = await team.connect('ana', { scopes });
    await write(ana, name);
    const forAna = await team.newToken('agent:scribe', { on_behalf_of: 'ana' });
    const ownToken = await team.newToken('agent:scribe');

    const removal = await team.asOwner(removeMember, { id: 'ana' });
    expect(removal).toEqual({ revoked_grants: 2, kept_buckets: [name] });
    expect(await statusWith(team.url, ana.token)).toBe(401);
    expect(await statusWith(team.url, forAna)).toBe(401);
    expect(await statusWith(team.url, ownToken)).toBe(200);
    const { members } = await team.asOwner(listMembers, { include_removed: true });
    expect(members.find(({ id }) => id === 'human:ana').status).toBe('removed');
    expect(members.some((member) => member.acts_for)).toBe(false);
    await refused(team.add('ana'), 'conflict');
    await refused(team.asOwner(updateMember, { id: 'ana', status: 'active' }), 'not_found');
    const { entries } = await team.asOwner(listAudit, { category: 'principal' });
    const logged = entries.find(({ action }) => action === 'principal.remove');
    expect(logged.object_ids).toContain('human:ana');

    const owner = await team.connect('owner');
    expect(await pathsOf(owner)).toEqual([]);
    await team.asOwner(shareBucket, { name, principal: 'human:owner', role: 'viewer' });
    const page = await owner.call('memory_read', { path: `in/${name}` });
    expect(page.frontmatter.source.principal).toBe('human:ana');
  });
});

it('keeps the controller and the last admin', async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall);
  const firm = await addContext(holdall, { handle: 'firm', organization: 'Example Ltd' });
  for (const context of [team, firm]) {
    await refused(context.asOwner(removeMember, { id: 'owner' }), 'conflict');
    await refused(context.asOwner(updateMember, { id: 'owner', status: 'suspended' }), 'conflict');
  }
  await refused(firm.asOwner(updateMember, { id: 'owner', admin: false }), 'conflict');
  await refused(team.add('ana', undefined, { admin: true }), 'invalid_input');
  await refused(firm.add('agent:scribe', undefined, { admin: true }), 'invalid_input');
  await firm.add('ana', undefined, { admin: true });
  await firm.as('human:ana', removeMember, { id: 'owner' });
  await refused(firm.as('human:ana', removeMember, { id: 'ana' }), 'conflict');
});

it('gives a personal context agents, but no second person and no organization', async () => {
  const holdall = await startHoldall();
  for (const id of ['ana', 'org:example', 'service:operator']) {
    await refused(holdall.asOwner(addMember, { id }), 'invalid_input');
  }
  await refused(
    addContext(holdall, { kind: 'personal', organization: 'Example' }),
    'invalid_input',
  );
  expect((await holdall.asOwner(addMember, { id: 'agent:scribe' })).status).toBe('active');
});

it('makes a token that acts as another person only at the command line', async () => {
  const team = await addContext(await startHoldall());
  await team.add('ana');
  await team.add('agent:scribe');
  const asAna = { name: 'laptop', principal: 'ana' };
  const asAgent = { name: 'scribe', principal: 'agent:scribe' };
  await refused(team.as('human:owner', createToken, asAna), 'forbidden');
  await refused(team.as('human:ana', createToken, asAgent), 'forbidden');
  await team.as('human:owner', createToken, asAgent);

  const { grant } = await team.asOwner(createToken, asAna);
  expect(grant.scopes).toEqual(['profile.team:read', 'memory:read', 'memory:propose']);
  const [entry] = (await team.asOwner(listAudit)).entries;
  expect(entry).toMatchObject({ client: 'cli', object_ids: ['human:ana', grant.id] });

  // That the name of somebody else's token is taken is not hers to learn.
  await team.as('human:ana', createToken, { name: 'scribe' });
  const { grants } = await team.as('human:ana', listGrants);
  expect(grants.map(({ principal }) => principal)).toEqual(['human:ana', 'human:ana']);
});

it("logs who was given a role, and names no hidden bucket in a member's grants", async () => {
  const team = await addContext(await startHoldall());
  await team.add('ana', 'viewer');
  await team.add('agent:scribe', 'editor');
  await team.asOwner(createBucket, { name: 'salaries' });
  await team.asOwner(shareBucket, { name: 'salaries', principal: 'agent:scribe', role: 'viewer' });
  expect((await team.asOwner(listAudit)).entries[0]).toMatchObject({
    partitions: ['salaries'],
    object_ids: ['agent:scribe'],
  });

  await team.asOwner(addDelegation, { agent: 'agent:scribe', human: 'ana' });
  const partitions = [{ name: 'salaries' }, { name: 'default' }];
  await team.newToken('agent:scribe', { on_behalf_of: 'ana', partitions });
  const shownTo = async (id) => (await team.as(id, listGrants)).grants[0].partitions;
  expect(await shownTo('human:owner')).toMatchObject(partitions);
  expect(await shownTo('human:ana')).toMatchObject([{ name: 'default' }]);

  await team.asOwner(shareBucket, { name: 'salaries', principal: 'ana', role: 'viewer' });
  expect(await shownTo('human:ana')).toMatchObject(partitions);
});
