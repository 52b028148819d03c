// The requests are shaped as Okta's and Entra ID's guides for SCIM servers show them.
import { expect, test } from 'vitest';
import { DAY } from '../../src/pcp/time.ts';
import { listAudit } from '../../src/people/audit.ts';
import { addDelegation } from '../../src/people/delegations.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { removeMember, updateMember } from '../../src/people/members.ts';
import { createScimToken } from '../../src/people/scim/token.ts';
import { acceptTransfer, offerTransfer } from '../../src/people/transfer.ts';
import { apiAt, bearer, scriptAt } from '../api/client.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';

const patch = (...Operations) => ({
  schemas: ['urn:ietf:params:scim:api:messages:2.0:PatchOp'],
  Operations,
});
const LEAVES = patch({ op: 'replace', value: { active: false } });

async function start({ database, custody } = {}) {
  const holdall = await startHoldall({ database });
  const acme = await addContext(holdall, { handle: 'acme', organization: 'Acme', custody });
  await acme.add('ana', 'editor');
  const made = await acme.asOwner(createScimToken, { name: 'directory' });

  async function send(method, path, json, token = made.token) {
    const response = await fetch(`${holdall.origin}${made.path}${path}`, {
      method,
      headers: { ...bearer(token), 'content-type': 'application/scim+json; charset=utf-8' },
      body: typeof json === 'object' ? JSON.stringify(json) : json,
    });
    if (response.status === 204) {
      return { code: 204 };
    }
    expect(response.headers.get('content-type')).toBe('application/scim+json');
    return { code: response.status, ...(await response.json()) };
  }

  const search = (filter) => send('GET', `/Users?${new URLSearchParams({ filter })}`);
  const find = async (name) => (await search(`userName eq "${name}"`)).Resources[0];
  const at = async (name) => `/Users/${(await find(name)).id}`;
  return { holdall, acme, ...made, send, search, find, at };
}

async function statusAtMcp({ url }, token) {
  const headers = { ...bearer(token), 'content-type': 'application/json' };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' });
  return (await fetch(url, { method: 'POST', headers, body })).status;
}

onEachDatabase('SCIM', (database) => {
  test('a member whom the provider deprovisions loses every way in at once', async () => {
    const { acme, send, at, grant } = await start({ database });
    await acme.add('agent:scribe', 'editor');
    await acme.asOwner(addDelegation, { agent: 'agent:scribe', human: 'ana' });
    const tokens = [
      await acme.newToken('ana'),
      await acme.newToken('agent:scribe', { on_behalf_of: 'ana' }),
      await acme.newToken('agent:scribe'),
    ];
    const statuses = () => Promise.all(tokens.map((token) => statusAtMcp(acme, token)));
    expect(await statuses()).toEqual([200, 200, 200]);

    const ana = await at('ana');
    expect(await send('PATCH', ana, LEAVES)).toMatchObject({ code: 200, active: false });
    expect(await statuses()).toEqual([401, 401, 200]);
    await expect(acme.as('human:ana', listAudit)).rejects.toThrow('no active member');
    const { entries } = await acme.asOwner(listAudit, { category: 'principal' });
    expect(entries[0]).toMatchObject({
      action: 'scim.patch',
      client: 'scim:directory',
      grant: grant.id,
      object_ids: ['human:ana'],
      counts: { written: 1 },
    });
    expect(await send('PATCH', ana, LEAVES)).toMatchObject({ code: 200, active: false });
  });
});

test('each way of saying so suspends, whatever comes with it, and nothing else does', async () => {
  const { acme, send, at, find } = await start();
  const ana = await at('ana');
  const rename = { op: 'Replace', path: 'userName', value: 'deleted-ana@example.com' };
  const fullName = 'urn:ietf:params:scim:schemas:core:2.0:User:Active';
  for (const [method, body, code, active] of [
    ['PATCH', patch({ op: 'Replace', path: 'active', value: 'False' }, rename), 200, false],
    ['PATCH', patch({ op: 'add', path: fullName, value: false }), 200, false],
    ['PUT', { userName: 'ana', name: { givenName: 'Ana' }, active: false }, 200, false],
    ['DELETE', undefined, 204, false],
    ['PATCH', patch(rename), 200, true],
    ['PATCH', patch({ op: 'Replace', path: 'active', value: 'True' }), 200, true],
    ['PATCH', patch({ op: 'add', path: 'manager', value: { active: false } }), 200, true],
    ['PUT', { userName: 'ana' }, 200, true],
    ['PUT', { active: 'no' }, 400, true],
    ['PATCH', patch({ op: 'remove', path: 'active' }), 400, true],
    ['PATCH', { active: false }, 400, true],
    ['PATCH', '{"Operations":', 400, true],
  ]) {
    const answer = await send(method, ana, body);
    const what = `${method} ${JSON.stringify(body)}`;
    expect([answer.code, (await find('ana')).active], what).toEqual([code, active]);
    await acme.asOwner(updateMember, { id: 'ana', status: 'active' });
  }
});

test('lists people in pages, and finds one by userName in any case', async () => {
  const { acme, send, search, find } = await start();
  for (const id of ['agent:scribe', 'lab/Bo@example.com', 'gone']) {
    await acme.add(id);
  }
  await acme.asOwner(removeMember, { id: 'gone' });
  const names = async (query) =>
    (await send('GET', `/Users?${query}`)).Resources.map(({ userName }) => userName);
  expect(await names('')).toEqual(['ana', 'lab/Bo@example.com', 'owner']);
  expect(await names('startIndex=0&count=1')).toEqual(['ana']);
  expect(await names('count=-1')).toEqual([]);
  expect(await send('GET', '/Users?startIndex=3&count=2')).toMatchObject({
    totalResults: 3,
    startIndex: 3,
    itemsPerPage: 1,
  });

  const bo = await find('LAB\\/bo@example.com');
  expect(await send('GET', bo.meta.location.split('/v2')[1])).toEqual({ code: 200, ...bo });
  expect(await search('userName eq "gone"')).toMatchObject({ totalResults: 0, Resources: [] });
  for (const filter of ['externalId eq "ana"', 'userName eq "ana" or userName eq "owner"']) {
    expect(await search(filter)).toMatchObject({ code: 400, scimType: 'invalidFilter' });
  }
  expect(await send('GET', '/Users/nobody')).toMatchObject({ code: 404, status: '404' });
  expect(await send('GET', '/Groups')).toMatchObject({ code: 404 });
  expect(await send('GET', '/ServiceProviderConfig')).toMatchObject({ patch: { supported: true } });
});

test('lets nobody in, and never locks out the last admin', async () => {
  const { send, at, find } = await start();
  const create = (userName) => send('POST', '/Users', { userName, active: true });
  expect(await create('eve')).toMatchObject({ code: 400, scimType: 'invalidValue' });
  expect(await find('eve')).toBeUndefined();
  expect(await create('Ana')).toMatchObject({ code: 409, scimType: 'uniqueness' });

  await send('DELETE', await at('ana'));
  expect(await send('PUT', await at('ana'), { active: true })).toMatchObject({ code: 400 });
  expect(await send('DELETE', await at('owner'))).toMatchObject({ code: 409 });
  expect([(await find('ana')).active, (await find('owner')).active]).toEqual([false, true]);
});

test('its token works nowhere else, and no other works here', async () => {
  const { holdall, acme, token, send } = await start();
  expect(await statusAtMcp(acme, token)).toBe(401);
  expect(await apiAt(holdall, 'acme', bearer(token)).status('GET /me')).toBe(401);

  const other = await addContext(holdall, { handle: 'other', organization: 'Other' });
  const script = await scriptAt(holdall, 'acme', acme);
  const foreign = await other.asOwner(createScimToken, { name: 'directory' });
  for (const wrong of [script.token, foreign.token, await acme.newToken('ana'), 'none']) {
    expect((await send('GET', '/Users', undefined, wrong)).code).toBe(401);
  }

  const forbidden = { code: 'forbidden' };
  const name = { name: 'second' };
  await expect(acme.as('human:ana', createScimToken, name)).rejects.toMatchObject(forbidden);
  await expect(holdall.asOwner(createScimToken, name)).rejects.toMatchObject(forbidden);
  expect(await script.status('POST /scim-tokens', name)).toBe(403);
});

test('its token outlasts a quiet half year, but not its date, revocation or admin', async () => {
  const { holdall, acme, send, grant } = await start();
  await acme.asOwner(updateMember, { id: 'ana', admin: true });
  const anas = await acme.as('human:ana', createScimToken, { name: 'anas' });
  const lasting = await acme.asOwner(createScimToken, { name: 'lasting' });
  const codeFor = async (token) => (await send('GET', '/Users', undefined, token)).code;

  holdall.clock.advance(180 * DAY);
  expect([await codeFor(), await codeFor(anas.token)]).toEqual([200, 200]);
  await acme.asOwner(revokeGrant, { id: grant.id });
  await acme.asOwner(updateMember, { id: 'ana', admin: false });
  expect([await codeFor(), await codeFor(anas.token)]).toEqual([401, 403]);
  expect(await codeFor(lasting.token)).toBe(200);
  holdall.clock.advance(186 * DAY);
  expect(await codeFor(lasting.token)).toBe(401);
});

test('its token ends when its admin takes the context to another organization', async () => {
  const { acme, send } = await start();
  const organization = 'Spinoff';
  await acme.asOwner(offerTransfer, { to: 'owner', organization });
  await acme.asOwner(acceptTransfer, { organization });
  expect((await send('GET', '/Users')).code).toBe(401);
});

test('under user custody it suspends without holding a key', async () => {
  const { holdall, send, at, token } = await start({ custody: 'user' });
  const caller = await holdall.host.gate.byScimToken(token);
  expect(await holdall.host.gate.unlock(caller, token)).toBeUndefined();
  expect(await send('PATCH', await at('ana'), LEAVES)).toMatchObject({ code: 200, active: false });
});
