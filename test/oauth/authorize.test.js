import { expect, test } from 'vitest';
import { defaultScopes } from '../../src/pcp/scopes.ts';
import { onEachDatabase } from '../support/places.js';
import {
  CALLBACK,
  checkboxes,
  expectRefusal,
  grantsOf,
  LOOPBACK_CALLBACK,
  newClient,
  startWithClient,
  statusWith,
  Visitor,
} from './flow.js';

const sorted = (scopes) => (Array.isArray(scopes) ? scopes : scopes.split(' ')).toSorted();

onEachDatabase('authorization', (database) => {
  test('A13: approval answers 303, with the state and the issuer', async () => {
    const redirect_uris = [`${CALLBACK}?tenant=a%20b`];
    const { holdall, client } = await startWithClient({ database }, { redirect_uris });
    const { status, location, sent } = await client.allow({ state: 'a&b=c é' });
    expect(status).toBe(303);
    expect(location.startsWith(`${redirect_uris[0]}&code=`)).toBe(true);
    expect(sent).toMatchObject({ state: 'a&b=c é', iss: holdall.origin });
  });

  test('A2: only the port of a loopback redirect may differ', async () => {
    const redirect_uris = [LOOPBACK_CALLBACK, 'http://127.0.0.1:33418/', 'http://[::1]/', CALLBACK];
    const { client } = await startWithClient({ database }, { redirect_uris });
    const accepted = [
      'http://localhost:50123/callback',
      'http://127.0.0.1:41000/',
      'http://[::1]:9/',
    ];
    for (const redirect_uri of accepted) {
      expect((await client.ask({ redirect_uri })).status, redirect_uri).toBe(200);
    }
    const refused = [
      'http://localhost:50123/other',
      // Each is registered, but under the other spelling of loopback.
      'http://localhost:33418/',
      'http://127.0.0.1:50123/callback',
      'https://localhost:50123/callback',
      'http://localhost:50123/callback?more',
      'http://localhost:99999/callback',
      'http://localhost:1@assistant.example/callback',
      'https://assistant.example:8443/callback',
      `${CALLBACK}/`,
      undefined,
    ];
    for (const redirect_uri of refused) {
      const page = await client.ask({ redirect_uri });
      expect(page, redirect_uri).toMatchObject({ status: 400, location: null });
    }
  });

  test('a faulty request goes back to the client as an error, with the issuer', async () => {
    const metadata = { redirect_uris: [LOOPBACK_CALLBACK] };
    const { holdall, client } = await startWithClient({ database }, metadata);
    const faults = [
      [{ code_challenge: undefined }, 'invalid_request'],
      [{ code_challenge_method: 'plain' }, 'invalid_request'],
      [{ code_challenge_method: undefined }, 'invalid_request'],
      [{ scope: ['memory:read', 'memory:write'] }, 'invalid_request'],
      [{ response_type: 'token' }, 'unsupported_response_type'],
      [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
      [{ resource: `${holdall.origin}/c/nobody/mcp` }, 'invalid_target'],
      [{ resource: [holdall.url, `${holdall.origin}/healthz`] }, 'invalid_target'],
      [{ resource: 'mcp' }, 'invalid_target'],
    ];
    for (const [parameters, error] of faults) {
      expect((await client.ask(parameters)).sent).toEqual({
        error,
        error_description: expect.any(String),
        state: 'the state',
        iss: holdall.origin,
      });
    }
  });

  test('an error is never redirected to a site that nobody has approved', async () => {
    const { client } = await startWithClient({ database });
    const fault = { response_type: 'token' };
    const page = await client.ask(fault);
    expect(page).toMatchObject({ status: 400, location: null });
    expect(page.text).toContain('unsupported_response_type');
    await client.connect();
    expect((await client.ask(fault)).sent.error).toBe('unsupported_response_type');
  });

  test('A8: every spelling of the resource gives a token for both of its URLs', async () => {
    const { holdall, client } = await startWithClient({ database });
    const { origin, url } = holdall;
    const long = `${origin}/c/me/mcp`;
    for (const resource of [origin, `${origin}/`, `${url}/?src=x`, [url, long], undefined]) {
      const { access_token } = await client.connect({ resource });
      expect(await statusWith(url, access_token)).toBe(200);
      expect(await statusWith(long, access_token)).toBe(200);
    }
  });

  test('a request and its token are for exactly one context', async () => {
    const { holdall, client } = await startWithClient({ database });
    const { host, origin, url } = holdall;
    const other = { id: 'cx_other', handle: 'other', kind: 'personal', controller: 'human:other' };
    await host.store.writeHost((records) => host.custody.createContext(records, other));
    const otherUrl = `${origin}/c/other/mcp`;

    const tokens = await client.connect();
    expect(await statusWith(otherUrl, tokens.access_token)).toBe(401);
    expectRefusal(await client.refresh(tokens, { resource: otherUrl }), 'invalid_target');
    for (const resource of [[url, otherUrl], origin]) {
      expect((await client.ask({ resource })).sent.error).toBe('invalid_target');
    }
    const allow = { decision: 'allow', scope: 'memory:read' };
    const page = await holdall.owner.post(client.authorizePath({ resource: otherUrl }), allow);
    expect(page).toMatchObject({ status: 403, location: null });
    expect(page.text).toContain('This account has no access');
  });

  test('A9: unknown scopes are dropped, and with none left the defaults are offered', async () => {
    const { client } = await startWithClient({ database });
    for (const scope of ['openid email profile', ' offline_access', 'conn.x:read', undefined]) {
      const tokens = await client.connect({ scope });
      expect(sorted(tokens.scope)).toEqual(sorted(defaultScopes('personal')));
      expect(tokens.refresh_token).toBeTruthy();
    }
    expect((await client.connect({ scope: 'openid\tmemory:read ' })).scope).toBe('memory:read');
  });

  test('A16: other scopes are offered unticked, and only ticked ones are granted', async () => {
    const { client } = await startWithClient({ database });
    const request = { scope: 'memory:read memory:write export:read' };
    const page = await client.ask(request);
    expect(sorted(checkboxes(page, { ticked: true }))).toEqual(sorted(request.scope));
    expect(checkboxes(page, { ticked: false })).toContain('profile.health:read');
    expect(checkboxes(page, { ticked: false })).toContain('erase:write');
    expect(page.text).toContain('asking for sensitive pages or your health profile.');

    const tokens = await client.connect(request, ['memory:read', 'audit:read', 'memory:review']);
    expect(tokens.scope).toBe('memory:read audit:read');

    const nosy = await client.ask({ scope: 'profile.health:read' });
    expect(nosy.text).toContain('asking for sensitive pages.');
    expect(checkboxes(nosy, { ticked: false })).toContain('export:read');
  });

  test('a qualifier is not granted without its base, and nothing is no grant', async () => {
    const { holdall, client } = await startWithClient({ database });
    const stranded = ['memory.sensitive:read', 'ext.page:write'];
    const page = await client.allow({}, stranded);
    expect(page).toMatchObject({ status: 400, location: null });
    expect(sorted(checkboxes(page, { ticked: true }))).toEqual(sorted(stranded));
    expect(await grantsOf(holdall)).toEqual([]);
    expect((await client.connect({}, [...stranded, 'audit:read'])).scope).toBe('audit:read');
  });

  test('nothing but the signed-in person’s Allow makes a grant', async () => {
    const { holdall, client } = await startWithClient({ database });
    const { owner, origin } = holdall;
    const path = client.authorizePath();
    const allow = { decision: 'allow', scope: 'memory:read' };
    const stranger = new Visitor(origin);
    await stranger.get(path);

    const attempts = [
      [await client.ask({ ...allow, prompt: 'none' }), 200],
      [await stranger.post(path, allow), 200],
      [await owner.post(path, { ...allow, form_token: undefined }), 403],
      [await owner.post(path, { ...allow, form_token: stranger.formToken }), 403],
      [await owner.post(path, allow, { origin: 'http://127.0.0.1:1' }), 403],
      [await owner.post(path, allow, { origin: 'null' }), 403],
      [await owner.post(path, { scope: 'memory:read' }), 400],
    ];
    for (const [page, status] of attempts) {
      expect(page).toMatchObject({ status, location: null });
    }
    const denied = await owner.post(path, { ...allow, decision: 'deny' });
    expect(denied.sent).toMatchObject({ error: 'access_denied', iss: origin });
    expect(await grantsOf(holdall)).toEqual([]);

    await client.connect();
    expect(await client.ask()).toMatchObject({ status: 200, location: null });
  });

  test.each(['127.0.0.1', 'localhost'])(
    'a client at %s is not handed a live sign-in',
    async (name) => {
      const { holdall, client } = await startWithClient({ database });
      await client.connect();
      expect(await holdall.owner.isSignedIn()).toBe(true);
      const neighbour = await newClient(holdall, { redirect_uris: [`http://${name}:9/callback`] });
      await neighbour.connect();
      expect(await holdall.owner.isSignedIn()).toBe(false);
    },
  );
});

test('A11, A12: the consent page cannot be framed or cached, and may redirect', async () => {
  const { client } = await startWithClient();
  const { headers } = await client.ask();
  expect(headers.get('content-security-policy')).toMatch(/default-src 'none'.*ancestors 'none'$/);
  expect(headers.get('cache-control')).toBe('no-store');
  expect(headers.get('referrer-policy')).toBe('same-origin');
  expect(headers.get('access-control-allow-origin')).toBeNull();
});

test('no page on the way to consent can be framed', async () => {
  const { holdall, client } = await startWithClient();
  const signIn = await new Visitor(holdall.origin).get(client.authorizePath());
  for (const { headers } of [signIn, await client.ask({ client_id: 'unknown' })]) {
    expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
  }
});

test('A14: with the switch off, iss is no longer advertised, and still sent', async () => {
  const { holdall, client } = await startWithClient({ settings: { HOLDALL_ADVERTISE_ISS: 'off' } });
  const response = await fetch(`${holdall.origin}/.well-known/oauth-authorization-server`);
  const metadata = await response.json();
  expect(metadata.authorization_response_iss_parameter_supported).toBe(false);
  expect((await client.allow()).sent.iss).toBe(metadata.issuer);
});
