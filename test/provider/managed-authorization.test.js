import { randomUUID } from 'node:crypto';
import {
  CrossAppAccessProvider,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { generateKeyPair } from 'jose';
import { expect, test } from 'vitest';
import { HOUR } from '../../src/pcp/time.ts';
import { listGrants, revokeGrant } from '../../src/people/grants.ts';
import { removeMember, updateMember } from '../../src/people/members.ts';
import { readmitGrant, setPolicy } from '../../src/people/provider/policy.ts';
import { expectRefusal, newClient, statusWith } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';
import { connectOver } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';
import { addOrganization, MEMBER, SUBJECT } from './loopback-provider.js';

const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
const SCOPES = ['memory:read', 'memory:write'];

async function start(database) {
  const holdall = await startHoldall({ database });
  const acme = await addOrganization(holdall);
  const client = await newClient(holdall, { token_endpoint_auth_method: 'client_secret_basic' });
  const allow = (scopes, clients = [client.client_id]) =>
    acme.asOwner(setPolicy, { policy: scopes && { clients, scopes } });
  await allow(SCOPES);

  function assert(claims, options) {
    const iat = Math.floor(holdall.clock() / 1000);
    const usual = {
      iss: acme.provider.issuer,
      sub: SUBJECT,
      aud: holdall.origin,
      resource: acme.url,
      client_id: client.client_id,
      jti: randomUUID(),
      iat,
      exp: iat + 300,
    };
    return acme.provider.sign({ ...usual, ...claims }, options);
  }

  async function exchange(assertion = assert(), fields = {}) {
    const { client_secret } = client;
    const usual = { grant_type: JWT_BEARER, assertion: await assertion, client_secret };
    return client.send('token', { ...usual, ...fields });
  }

  const grants = async () => (await acme.as(MEMBER, listGrants, { include_ended: true })).grants;
  return { holdall, acme, client, allow, assert, exchange, grants };
}

onEachDatabase('managed authorization', (database) => {
  test('the official client keeps one audited grant, until it is revoked', async () => {
    const { holdall, acme, client, assert, exchange, grants } = await start(database);
    const owner = await acme.connect('human:owner', { scopes: [...SCOPES, 'audit:read'] });
    await owner.call('memory_write', {
      path: 'plan',
      frontmatter: { title: 'Plan' },
      body: 'Ship.',
    });
    const authProvider = new CrossAppAccessProvider({
      clientId: client.client_id,
      clientSecret: client.client_secret,
      expectedIssuer: holdall.origin,
      assertion: ({ authorizationServerUrl, resourceUrl, scope }) =>
        assert({ aud: authorizationServerUrl, resource: resourceUrl, scope }),
    });
    const transport = new StreamableHTTPClientTransport(new URL(acme.url), { authProvider });
    const { call } = await connectOver(transport);
    expect(JSON.stringify(await call('memory_read', { path: 'plan' }))).toContain('Ship.');
    holdall.clock.advance(HOUR);
    expect(JSON.stringify(await call('memory_read', { path: 'plan' }))).toContain('Ship.');
    const { access_token, refresh_token } = authProvider.tokens();
    expect(refresh_token).toBeUndefined();
    expect(await statusWith(holdall.url, access_token)).toBe(401);

    const [grant, another] = await grants();
    expect(grant).toMatchObject({ kind: 'oauth', principal: MEMBER, scopes: SCOPES });
    expect(another).toBeUndefined();

    await acme.asOwner(revokeGrant, { id: grant.id });
    expect(await statusWith(acme.url, access_token)).toBe(401);
    expectRefusal(await exchange(), 'invalid_grant');
    expect(await grants()).toHaveLength(1);

    const { entries } = await owner.call('audit_list', { limit: 100 });
    const exchanges = entries.filter(({ action }) => action === 'grant.redeem_assertion');
    expect(exchanges).toMatchObject(
      ['forbidden', 'ok', 'ok'].map((outcome) => ({
        outcome,
        principal: MEMBER,
        object_ids: [grant.id],
      })),
    );

    await acme.asOwner(readmitGrant, { id: grant.id });
    expect((await exchange()).status).toBe(200);
  });

  test('of simultaneous uses of one assertion, one succeeds', async () => {
    const { assert, exchange, grants } = await start(database);
    const once = assert();
    const answers = await Promise.all([exchange(once), exchange(once), exchange(), exchange()]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 200, 400]);
    expect(await grants()).toHaveLength(1);
  });
});

test('an assertion that fails any check makes no grant', async () => {
  const { holdall, acme, assert, exchange, grants } = await start();
  const own = await addContext(holdall, { handle: 'own', kind: 'work' });
  const other = await addOrganization(holdall, 'other');
  await other.asOwner(setPolicy, { policy: { clients: ['any'], scopes: SCOPES } });
  const now = Math.floor(Date.now() / 1000);
  const faults = [
    ['must be a JWT', 'nonsense'],
    ['its typ', assert({}, { typ: 'JWT' })],
    ['signed it', assert({}, { key: (await generateKeyPair('RS256')).privateKey })],
    ['its iss', assert({ iss: other.provider.issuer })],
    ['its aud', assert({ aud: acme.url })],
    ['its aud', assert({ aud: [holdall.origin, 'https://elsewhere.example'] })],
    ['resource', assert({ resource: undefined })],
    ['signed it', assert({ resource: holdall.url })],
    ['signed it', assert({ resource: own.url })],
    ['signed it', assert({ resource: other.url })],
    ['its client_id', assert({ client_id: 'another' })],
    ['its exp', assert({ exp: now - 120 })],
    ['its exp', assert({ exp: undefined })],
    ['within an hour', assert({ exp: now + 86_400 })],
    ['its iat', assert({ iat: now + 600 })],
    ['its jti', assert({ jti: undefined })],
    ['its cnf', assert({ cnf: { jkt: 'thumbprint' } })],
    ['no active member', assert({ sub: 'unlinked', email: SUBJECT })],
  ];
  for (const [reason, assertion] of faults) {
    const answer = await exchange(assertion);
    expectRefusal(answer, 'invalid_grant');
    expect(answer.body.error_description).toContain(reason);
  }
  expectRefusal(await exchange(assert(), { resource: other.url }), 'invalid_target');
  expectRefusal(await exchange(assert({ resource: [acme.url, own.url] })), 'invalid_target');
  expectRefusal(await exchange(assert(), { client_secret: 'wrong' }), 'invalid_client', 401);
  expectRefusal(await exchange(assert({ scope: 'audit:read' })), 'invalid_scope');
  expect(await grants()).toEqual([]);
  expect((await exchange()).status).toBe(200);
});

test('the policy bounds clients and scopes, and a change to it holds at once', async () => {
  const { acme, allow, assert, exchange } = await start();
  const scopeOf = async (...given) => (await exchange(...given)).body.scope;
  expect(await scopeOf(assert({ scope: 'memory:read audit:read' }))).toBe('memory:read');
  expect(await scopeOf(assert({ scope: SCOPES.join(' ') }), { scope: 'memory:read' })).toBe(
    'memory:read',
  );
  const { access_token } = (await exchange()).body;
  expect(await statusWith(acme.url, access_token)).toBe(200);

  await allow(['memory:read', 'profile.team:read']);
  expect(await statusWith(acme.url, access_token)).toBe(401);
  expect(await scopeOf()).toBe('memory:read profile.team:read');
  await allow(SCOPES, ['another']);
  expectRefusal(await exchange(), 'invalid_grant');
  await allow(null);
  expectRefusal(await exchange(), 'invalid_grant');
});

test('a suspended or removed member gets no token', async () => {
  const { acme, exchange } = await start();
  await acme.asOwner(updateMember, { id: MEMBER, status: 'suspended' });
  expectRefusal(await exchange(), 'invalid_grant');
  await acme.asOwner(updateMember, { id: MEMBER, status: 'active' });
  const { access_token } = (await exchange()).body;
  expect(await statusWith(acme.url, access_token)).toBe(200);
  await acme.asOwner(removeMember, { id: MEMBER });
  expect(await statusWith(acme.url, access_token)).toBe(401);
  expectRefusal(await exchange(), 'invalid_grant');
});

test('the metadata advertises it, and a provider that is down is no refusal', async () => {
  const { holdall, acme, exchange } = await start();
  const response = await fetch(`${holdall.origin}/.well-known/oauth-authorization-server`);
  expect(await response.json()).toMatchObject({
    grant_types_supported: expect.arrayContaining([JWT_BEARER]),
    authorization_grant_profiles_supported: ['urn:ietf:params:oauth:grant-profile:id-jag'],
  });
  acme.provider.stop();
  expectRefusal(await exchange(), 'temporarily_unavailable', 503);
});
