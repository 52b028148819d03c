import { describe, expect, onTestFinished, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/pcp/time.ts';
import { internet } from '../../src/remote/network.ts';
import { opensslPath } from '../support/parts.js';
import { startClientSite } from './client-site.js';
import {
  CALLBACK,
  expectRefusal,
  grantsOf,
  LOOPBACK_CALLBACK,
  settingsOn,
  startEnrolled,
  statusWith,
  stepsOf,
} from './flow.js';
import { newSigner } from './signer.js';

async function start(options) {
  const site = await startClientSite();
  // Changed in place: a module mock would miss the modules that an earlier test file has loaded.
  const real = { ...internet };
  Object.assign(internet, site.network);
  onTestFinished(() => void Object.assign(internet, real));
  const holdall = await startEnrolled(options);

  function publish(path, metadata) {
    const usual = {
      client_id: site.origin + path,
      client_name: 'Notes',
      redirect_uris: [CALLBACK],
    };
    site.pages[path] = { ...usual, ...metadata };
    return stepsOf(holdall, { ...usual, redirect_uris: metadata?.redirect_uris ?? [CALLBACK] });
  }

  return { site, holdall, publish };
}

describe.skipIf(!opensslPath)('a client whose id is the URL of its document', () => {
  test('is neither invited nor looked up where the host has turned that off', async () => {
    const settings = { HOLDALL_CLIENT_DOCUMENTS: 'off' };
    const { site, holdall, publish } = await start({ settings });
    const metadata = await fetch(`${holdall.origin}/.well-known/oauth-authorization-server`);
    expect(await metadata.json()).toMatchObject({ client_id_metadata_document_supported: false });

    const page = await publish('/client.json').ask();
    expect([page.status, page.location]).toEqual([400, null]);
    expect(page.text).toContain('This host takes no URL as client_id');
    expect(site.connections).toBe(0);
  });

  test('A3: connects without registering, and the screen says whose name it is', async () => {
    const { site, holdall, publish } = await start();
    const client = publish('/client.json', {
      grant_types: ['authorization_code', 'urn:ietf:params:oauth:grant-type:device_code'],
      redirect_uris: [CALLBACK, LOOPBACK_CALLBACK],
    });
    const published = `published by <strong>app.example:${site.port}</strong>`;
    expect((await client.ask()).text).toContain(`${published}.`);
    const local = await client.ask({ redirect_uri: 'http://localhost:50123/callback' });
    expect(local.text).toContain(`${published}, but any app on this device`);
    const elsewhere = await client.ask({ redirect_uri: `${CALLBACK}/other` });
    expect(elsewhere).toMatchObject({ status: 400, location: null });

    const { body } = await client.refresh(await client.connect());
    expect(await statusWith(holdall.url, body.access_token)).toBe(200);
    expect(site.visits).toEqual(['/client.json']);
  });

  test('every device shares its id, so asking for more updates no grant unasked', async () => {
    const { holdall, publish } = await start();
    const client = publish('/client.json');
    await client.connect({ scope: 'memory:read' });
    const [{ id }] = await grantsOf(holdall);
    const more = { scope: 'memory:read audit:read' };
    const page = await client.ask(more);
    expect(page.text).toMatch(/It now also asks to.*audit:read.*as before.*memory:read/s);
    expect(settingsOn(page).holdall_connection).toBeUndefined();

    await client.connect({ ...more, holdall_connection: id });
    expect(await grantsOf(holdall)).toMatchObject([{ id, scopes: ['memory:read', 'audit:read'] }]);
  });

  test('A5: proves itself with RS256 keys from its jwks_uri, which it may change', async () => {
    const { site, holdall, publish } = await start();
    const [old, fresh] = [await newSigner('RS256'), await newSigner('RS256')];
    site.pages['/keys'] = old.jwks;
    const keyed = {
      token_endpoint_auth_method: 'private_key_jwt',
      jwks_uri: `${site.origin}/keys`,
    };
    const client = publish('/client.json', keyed);
    const code = await client.code();
    expectRefusal(await client.redeem(code), 'invalid_client', 401);
    const { body } = await client.redeem(code, await old.prove(holdall, client));

    site.pages['/keys'] = fresh.jwks;
    holdall.clock.advance(MINUTE);
    const { body: next } = await client.refresh(body, await fresh.prove(holdall, client));
    expect(await statusWith(holdall.url, next.access_token)).toBe(200);
    expectRefusal(
      await client.refresh(next, await old.prove(holdall, client)),
      'invalid_client',
      401,
    );
    expect(site.visits).toEqual(['/client.json', '/keys', '/keys']);

    const token_endpoint_auth_methods_supported = ['none', 'private_key_jwt'];
    await publish('/either.json', { ...keyed, token_endpoint_auth_methods_supported }).connect();
  });

  test('gets nowhere with a faulty document or URL', async () => {
    const { site, holdall, publish } = await start();
    const faults = [
      { client_id: `${site.origin}/other` },
      { redirect_uris: ['javascript:alert(1)'] },
      { token_endpoint_auth_method: 'client_secret_post' },
      { token_endpoint_auth_method: 'private_key_jwt' },
      { padding: 'x'.repeat(5 * 1024) },
    ];
    for (const [index, fault] of faults.entries()) {
      const page = await publish(`/${index}`, fault).ask();
      expect(page).toMatchObject({ status: 400, location: null });
      expect(page.text).toContain('metadata document');
    }
    for (const path of ['', '/', '/a/../b', '/a#b']) {
      expect(await publish(path).ask()).toMatchObject({ status: 400, location: null });
    }
    expect(site.visits).toHaveLength(faults.length);
    expect(await grantsOf(holdall)).toEqual([]);
  });

  test('is fetched again within an hour, and an outage refuses without signing it out', async () => {
    const { site, holdall, publish } = await start();
    const client = publish('/client.json');
    const document = JSON.stringify(site.pages['/client.json']);
    const serve = (res) => res.writeHead(200, { 'cache-control': 'max-age=999999' }).end(document);
    site.pages['/client.json'] = serve;
    await Promise.all([client.ask(), client.ask()]);
    const tokens = await client.connect();
    expect(site.visits).toHaveLength(1);

    site.pages['/client.json'] = (res) => res.writeHead(503).end();
    holdall.clock.advance(HOUR);
    expectRefusal(await client.refresh(tokens), 'temporarily_unavailable', 503);
    expect(await client.ask()).toMatchObject({ status: 400, location: null });
    for (const status of [403, 404, 408, 302, 200]) {
      site.pages['/client.json'] = (res) => res.writeHead(status).end('<html>Wait</html>');
      expectRefusal(await client.refresh(tokens), 'temporarily_unavailable', 503);
    }
    site.pages['/client.json'] = serve;
    expect((await client.refresh(tokens)).status).toBe(200);
  });

  test('fetches are limited by address, then by host, and never lock out an approved client', async () => {
    const settings = { HOLDALL_RATE_LIMIT: 'on', HOLDALL_TRUSTED_PROXIES: 'loopback' };
    const { site, holdall, publish } = await start({ settings });
    async function refusedOf25(addressOf) {
      const responses = await Promise.all(
        Array.from({ length: 25 }, (_, i) =>
          fetch(`${holdall.origin}/oauth/token`, {
            method: 'POST',
            headers: { 'x-forwarded-for': addressOf(i) },
            body: new URLSearchParams({ client_id: `${site.origin}/${i}` }),
          }),
        ),
      );
      return responses.filter(({ status }) => status === 429).length;
    }

    expect(await refusedOf25(() => '192.0.2.100')).toBe(20);
    const client = publish('/client.json');
    const tokens = await client.connect();
    expect(await refusedOf25((i) => `192.0.2.${i + 1}`)).toBe(11);
    expect(site.visits).toHaveLength(20);
    holdall.clock.advance(HOUR);
    expect((await client.refresh(tokens)).status).toBe(200);
  });
});
