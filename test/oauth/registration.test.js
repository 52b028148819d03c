import { expect, test } from 'vitest';
import { DAY } from '../../src/pcp/time.ts';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import {
  CALLBACK,
  expectRefusal,
  newClient,
  postJson,
  register,
  startEnrolled,
  startWithClient,
  Visitor,
} from './flow.js';

const METADATA = '/.well-known/oauth-authorization-server';

test('A15: metadata is at every path that clients probe, and the rest is a JSON 404', async () => {
  const { origin } = await startHoldall();
  for (const suffix of ['', '/mcp', '/mcp/', '/c/me/mcp']) {
    const response = await fetch(origin + METADATA + suffix, { redirect: 'manual' });
    expect(response.headers.get('access-control-allow-origin')).toBe('*');
    expect(await response.json()).toMatchObject({
      issuer: origin,
      token_endpoint: `${origin}/oauth/token`,
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true,
      client_id_metadata_document_supported: true,
      registration_endpoint: `${origin}/oauth/register`,
    });
  }
  for (const path of ['/.well-known/openid-configuration', `${METADATA}/c/nobody/mcp`]) {
    const response = await fetch(origin + path);
    expect(response.status).toBe(404);
    expect((await response.json()).error.code).toBe('not_found');
  }
});

test('A1: redirects that a browser would act on, or that are unclear, are refused', async () => {
  const holdall = await startHoldall();
  const refused = [
    'javascript:void(0)',
    'microsoft-edge:https://far.example/cb',
    'x-safari-https://far.example/cb',
    'googlechromes://far.example/cb',
    'JavaScript://x/',
    'data:text/html,x',
    'file:///notes',
    'http://assistant.example/callback',
    'http://localhost.assistant.example/',
    'https://assistant.example/callback#',
    'https://*.assistant.example/',
    'https://trusted.example@assistant.example/',
    'https:assistant.example',
    'https://assistant.example/a b',
    '/callback',
    7,
  ];
  for (const uri of refused) {
    const response = await register(holdall, { redirect_uris: [CALLBACK, uri] });
    expectRefusal(response, 'invalid_redirect_uri');
  }
  expectRefusal(await register(holdall, { redirect_uris: [] }), 'invalid_redirect_uri');
});

test('A3: grant types are cut down to the supported ones', async () => {
  const holdall = await startHoldall();
  const supported = ['authorization_code', 'refresh_token'];
  const grant_types = [...supported, 'urn:ietf:params:oauth:grant-type:device_code'];
  const many = await register(holdall, { grant_types, unheard_of: {} });
  expect(many.status).toBe(201);
  expect(many.body.grant_types).toEqual(supported);
  const few = await register(holdall, { grant_types: ['authorization_code'] });
  expect(few.body.grant_types).toEqual(['authorization_code']);
  const none = await register(holdall, { grant_types: ['client_credentials'] });
  expectRefusal(none, 'invalid_client_metadata');
});

test('A6: a reply holds no null and no blank', async () => {
  const blanks = { logo_uri: null, client_uri: '', client_name: '', grant_types: null };
  const { body } = await register(await startHoldall(), blanks);
  expect(body).toEqual({
    client_id: expect.any(String),
    client_id_issued_at: expect.any(Number),
    client_name: 'Unnamed client',
    redirect_uris: [CALLBACK],
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
  });
});

test('malformed and oversized registrations get OAuth errors', async () => {
  const holdall = await startHoldall();
  for (const body of ['', '{', '[]', 'null']) {
    const response = await postJson(`${holdall.origin}/oauth/register`, { body });
    expectRefusal(response, 'invalid_client_metadata');
  }
  const unsupported = await register(holdall, { token_endpoint_auth_method: 'tls_client_auth' });
  expectRefusal(unsupported, 'invalid_client_metadata');
  const large = await register(holdall, { client_name: 'x'.repeat(70_000) });
  expectRefusal(large, 'invalid_request', 413);
});

onEachDatabase('registered clients', (database) => {
  test('A1: an app’s own scheme works, among other redirects', async () => {
    const own = 'cursor://anysphere.cursor-mcp/oauth/callback';
    const redirect_uris = [own, CALLBACK, 'http://localhost:8787/callback'];
    const metadata = { redirect_uris, application_type: 'web' };
    const { client } = await startWithClient({ database }, metadata);
    expect((await client.allow()).location.startsWith(`${own}?code=`)).toBe(true);
    expect((await client.ask({ redirect_uri: `${own}/more` })).status).toBe(400);
  });

  test('A4: a confidential client needs its secret, and PKCE too', async () => {
    const holdall = await startEnrolled({ database });
    for (const method of ['client_secret_post', 'client_secret_basic']) {
      const client = await newClient(holdall, { token_endpoint_auth_method: method });
      expect(client.token_endpoint_auth_method).toBe(method);
      const code = await client.code();

      function redeemWith(secret, fields) {
        if (method === 'client_secret_post') {
          return client.redeem(code, { client_secret: secret, ...fields });
        }
        const headers = { authorization: `Basic ${btoa(`${client.client_id}:${secret}`)}` };
        return client.redeem(code, { client_id: undefined, ...fields }, { headers });
      }

      expectRefusal(await client.redeem(code), 'invalid_client', 401);
      expectRefusal(await redeemWith('wrong'), 'invalid_client', 401);
      const unproven = await redeemWith(client.client_secret, { code_verifier: undefined });
      expectRefusal(unproven, 'invalid_request');
      expect((await redeemWith(client.client_secret)).status).toBe(200);
    }
  });

  test('A7: a client that was ever approved is kept, and only the others are pruned', async () => {
    const { holdall, client: approved } = await startWithClient({ database });
    const unapproved = await newClient(holdall);
    await approved.send('revoke', { token: (await approved.connect()).access_token });
    await holdall.stop();

    const later = await startHoldall({ place: holdall.place });
    later.clock.advance(400 * DAY);
    await register(later);

    const owner = new Visitor(later.origin);
    await owner.signIn();
    const kept = await owner.get(approved.authorizePath({ resource: later.url }));
    expect(kept.text).toContain('It asks to');
    const pruned = await owner.get(unapproved.authorizePath({ resource: later.url }));
    expect(pruned).toMatchObject({ status: 400, location: null });
    expect(pruned.text).toContain('remove this server and add it again');
  });

  test('a name with control characters becomes one plain line', async () => {
    const client_name = `A\0\n\u202Eb\ud800 ${'c'.repeat(200)}`;
    const { client } = await startWithClient({ database }, { client_name });
    expect(client.client_name).toMatch(/^A b c{90,96}$/);
    await client.connect();
    expect((await client.ask({ client_id: 'a\0b' })).status).toBe(400);
  });
});
