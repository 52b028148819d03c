import { expect, it } from 'vitest';
import { removeMember } from '../../src/people/members.ts';
import { enableExtension } from '../../src/profile/extensions.ts';
import { getProfile } from '../../src/profile/get-profile.ts';
import { updateProfile } from '../../src/profile/update-profile.ts';
import { startHoldall } from '../support/holdall.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { addContext } from '../support/team.js';

const scopes = ['profile.team:read', 'profile.team:write'];

it("serves a team's profile, with the members that its context has now", async () => {
  const team = await addContext(await startHoldall());
  await team.add('ana', 'editor', { display_name: 'Ana' });
  await team.add('ben', 'viewer');
  const ana = await team.connect('ana', { scopes });
  expect(await ana.call('profile_get')).toMatchObject({ profile_type: 'team', profile: null });
  const patch = { name: 'Design', languages: ['en'] };
  expect((await ana.call('profile_update', { patch })).namespace).toBe('team');

  const ben = await team.connect('ben', { scopes });
  expect((await ben.fail('profile_update', { patch: { name: 'Mine' } })).code).toBe('forbidden');
  const members = [{ principal: 'human:cy' }];
  expect((await ana.fail('profile_update', { patch: { members } })).code).toBe('invalid_input');
  await team.asOwner(removeMember, { id: 'ben' });

  const { profile } = await ana.call('context_brief');
  expectValidPcp('profile.team.schema.json', profile);
  expect(profile).toMatchObject({ ...patch, controller: 'human:owner' });
  expect(profile.members).toEqual([
    { principal: 'human:ana', display_name: 'Ana', role: 'member' },
    { principal: 'human:owner', role: 'controller' },
  ]);
  const { contents } = await ana.client.readResource({ uri: 'holdall://profile' });
  expect(contents[0].text).toContain('Design');
  const { prompts } = await ana.client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(['describe_the_team']);

  const blind = await team.connect('ana', { scopes: ['memory:read'] });
  expect((await blind.call('context_brief')).omitted).toEqual(['profile.team']);
});

it('takes a profile back as it was read, but tells a writer who cannot read nothing of it', async () => {
  const team = await addContext(await startHoldall());
  const { call } = await team.connect('owner', { scopes });
  await call('profile_update', { patch: { name: 'Design' } });
  const patch = { ...(await call('profile_get')).profile, purpose: 'Chairs' };

  expect((await call('profile_update', { patch })).changed).toEqual(['/purpose']);
  const blind = await team.connect('owner', { scopes: ['profile.team:write'] });
  expect(await blind.fail('profile_update', { patch })).toEqual(
    await blind.fail('profile_update', { patch: { controller: 'human:guess', members: [] } }),
  );
});

it('gives each kind of context only its own profile and scopes', async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall);
  for (const [{ asOwner }, namespace] of [
    [team, 'core'],
    [holdall, 'team'],
  ]) {
    const update = asOwner(updateProfile, { namespace, patch: { name: 'Design' } });
    await expect(update).rejects.toMatchObject({ code: 'invalid_input' });
  }
  await expect(holdall.newToken(['profile.team:read'])).rejects.toThrow('no scope of this');
  await expect(team.newToken('owner', { scopes: ['profile.core:read'] })).rejects.toThrow(
    'no scope of this',
  );
});

it("shows a shared context's extensions only to those who may change its profile", async () => {
  const job = await addContext(await startHoldall(), { kind: 'work' });
  const namespace = 'pcp.health';
  await job.asOwner(enableExtension, { namespace });
  await job.asOwner(updateProfile, { namespace, patch: { allergies: [{ substance: 'nuts' }] } });
  await job.asOwner(updateProfile, { patch: { name: 'Noor' } });
  const terms = { scopes: ['profile.core:read', 'profile.health:read'] };

  for (const [id, role, shown] of [
    ['guest', undefined, []],
    ['reader', 'viewer', []],
    ['partner', 'editor', [namespace]],
  ]) {
    await job.add(id, role);
    const inPerson = await job.as(`human:${id}`, getProfile);
    const byToken = await (await job.connect(id, terms)).call('profile_get');
    for (const { profile, extensions } of [inPerson, byToken]) {
      expect([profile.name, Object.keys(extensions)]).toEqual(['Noor', shown]);
    }
  }
  expect((await job.asOwner(getProfile)).extensions).toHaveProperty([namespace]);
});
