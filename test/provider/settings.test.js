import { expect, onTestFinished, test, vi } from 'vitest';
import { providerFetch } from '../../src/oauth/provider/fetch.ts';
import { setProvider } from '../../src/oauth/provider/set-provider.ts';
import { listMembers, removeMember } from '../../src/people/members.ts';
import { linkMember } from '../../src/people/provider/links.ts';
import { setPolicy } from '../../src/people/provider/policy.ts';
import { showProvider } from '../../src/people/provider/settings.ts';
import { unsealClientSecret } from '../../src/people/provider/sign-in.ts';
import { internet } from '../../src/remote/network.ts';
import { startHoldall } from '../support/holdall.js';
import { addContext } from '../support/team.js';
import { addOrganization, MEMBER, SUBJECT, startProvider } from './loopback-provider.js';

const FORBIDDEN = { code: 'forbidden' };
const newProvider = () => startProvider(['https://holdall.example/callback']);

test('only an organization’s controller sets a provider, and nobody reads its secret', async () => {
  const holdall = await startHoldall();
  const acme = await addOrganization(holdall);
  const own = await addContext(holdall, { handle: 'own', kind: 'work' });
  const { settings } = acme.provider;
  for (const place of [holdall, own]) {
    await expect(place.asOwner(setProvider, settings)).rejects.toMatchObject(FORBIDDEN);
  }
  for (const operation of [setProvider, showProvider, setPolicy, linkMember]) {
    await expect(acme.as(MEMBER, operation, {})).rejects.toMatchObject(FORBIDDEN);
  }
  await expect(acme.asOwner(unsealClientSecret)).rejects.toMatchObject(FORBIDDEN);
  expect(await acme.asOwner(showProvider)).toEqual({
    issuer: settings.issuer,
    client_id: 'holdall',
    private: true,
    redirect_path: '/c/acme/sign-in/callback',
    linked: [MEMBER],
    policy: null,
  });
});

test('a private issuer takes the operator’s leave, which covers its own origin only', async () => {
  const acme = await addOrganization(await startHoldall());
  const { issuer, settings, requests } = await newProvider();
  await expect(acme.as('human:owner', setProvider, settings)).rejects.toThrow('command line');
  await expect(acme.asOwner(setProvider, { ...settings, private: false })).rejects.toThrow('https');

  const resolve = vi.spyOn(internet, 'resolve');
  onTestFinished(() => resolve.mockRestore());
  resolve.mockResolvedValue([{ address: '127.0.0.1', family: 4 }]);
  const named = {
    ...settings,
    private: false,
    issuer: `https://id.example:${new URL(issuer).port}`,
  };
  await expect(acme.asOwner(setProvider, named)).rejects.toThrow('from a public address');
  expect(resolve).toHaveBeenCalledWith('id.example');

  const fetchAsAcme = providerFetch({ issuer: acme.provider.issuer, isPrivate: true });
  const init = { method: 'GET', headers: {} };
  await expect(fetchAsAcme(`${named.issuer}/jwks`, init)).rejects.toThrow('public address');
  await expect(fetchAsAcme(`${issuer}/jwks`, init)).rejects.toThrow('https');
  expect(requests).toEqual([]);

  const slashed = { ...settings, issuer: `${issuer}/` };
  await expect(acme.asOwner(setProvider, slashed)).rejects.toThrow('names another');
  expect((await acme.asOwner(showProvider)).issuer).toBe(acme.provider.issuer);
});

test('links and the policy outlive a new secret, but not a new issuer', async () => {
  const acme = await addOrganization(await startHoldall());
  const policy = { clients: ['some-client'], scopes: ['memory:read'] };
  await acme.asOwner(setPolicy, { policy });
  const rotated = await acme.asOwner(setProvider, {
    ...acme.provider.settings,
    client_secret: 'b',
  });
  expect(rotated).toMatchObject({ linked: [MEMBER], policy });
  const moved = await acme.asOwner(setProvider, (await newProvider()).settings);
  expect(moved).toMatchObject({ linked: [], policy: null });
});

test('a subject belongs to one human member, until that member is removed', async () => {
  const acme = await addOrganization(await startHoldall());
  const link = (id) => acme.asOwner(linkMember, { id, subject: SUBJECT });
  const { members } = await acme.asOwner(listMembers, {});
  expect(members.filter(({ linked }) => linked).map(({ id }) => id)).toEqual([MEMBER]);
  await acme.add('human:second');
  await acme.add('agent:robot');
  await expect(link('human:second')).rejects.toMatchObject({ code: 'conflict' });
  await acme.asOwner(removeMember, { id: MEMBER });
  for (const id of ['agent:robot', 'human:nobody', MEMBER]) {
    await expect(link(id)).rejects.toMatchObject({ code: 'not_found' });
  }
  await link('human:second');
  expect((await acme.asOwner(showProvider)).linked).toEqual(['human:second']);
});
