import { expect, it } from 'vitest';
import { readSettings } from '../../src/host/settings.ts';
import { checkExposure } from '../../src/http/exposure.ts';
import { startWithClient } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';
import { postMcp } from '../support/mcp-client.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { send } from './request.js';

const MAIN = 'https://memory.example';
const OTHER = 'https://overlay.example:8443';
const PUBLIC = { HOLDALL_URL: MAIN, HOLDALL_ALTERNATE_URLS: OTHER };
const TRUSTING = { ...PUBLIC, HOLDALL_TRUSTED_PROXIES: 'loopback, 10.0.0.0/8' };
const LIST = { method: 'tools/list' };

/** The issuer that a request with these headers is told of, or else the refusal. */
async function issuerFor({ origin }, headers) {
  const { text } = await send(`${origin}/.well-known/oauth-authorization-server`, { headers });
  const body = JSON.parse(text);
  return body.issuer ?? body.error.message;
}

it('A18: finds the public URL in every Host that proxies send, and in no other', async () => {
  const holdall = await startHoldall({ settings: PUBLIC });
  for (const [host, expected] of [
    ['Memory.Example', MAIN],
    ['memory.example:443', MAIN],
    [new URL(holdall.origin).host, MAIN],
    ['overlay.example:8443', OTHER],
    ['overlay.example', OTHER],
  ]) {
    expect(await issuerFor(holdall, { host }), host).toBe(expected);
  }
  for (const host of ['other.example', 'memory.example:1', 'localhost:1']) {
    expect(await issuerFor(holdall, { host }), host).toContain('Set HOLDALL_URL');
  }
});

it('A18: believes X-Forwarded-Host and -Proto only from a trusted proxy', async () => {
  const trusting = await startHoldall({ settings: TRUSTING });
  const wary = await startHoldall({ settings: { ...PUBLIC, HOLDALL_TRUSTED_PROXIES: '10.0.0.1' } });
  const internal = { host: 'holdall:7420', 'x-forwarded-host': 'overlay.example:8443' };
  const plain = { host: 'memory.example', 'x-forwarded-proto': 'http' };

  expect(await issuerFor(trusting, internal)).toBe(OTHER);
  expect(await issuerFor(wary, internal)).toContain('HOLDALL_TRUSTED_PROXIES');
  expect(await issuerFor(trusting, plain)).toContain('plain HTTP');
  expect(await issuerFor(wary, plain)).toBe(MAIN);
  expect(await issuerFor(trusting, { 'x-forwarded-host': 'other.example' })).toContain(
    'Set HOLDALL_URL',
  );
});

it('A18: a public URL admits the hosted assistants, and loopback admits no origin', async () => {
  const assistants = ['claude.ai', 'claude.com', 'chatgpt.com', 'vscode.dev'].map(
    (name) => `https://${name}`,
  );
  const strangers = ['null', 'http://claude.ai', 'https://claude.ai.other.example'];
  for (const [settings, allowed, refused] of [
    [PUBLIC, [...assistants, MAIN, OTHER], strangers],
    [{}, [], assistants],
    [{ HOLDALL_URL: 'http://localhost:7420' }, [], assistants],
  ]) {
    const { url, newToken } = await startHoldall({ settings });
    const token = await newToken();
    expect((await postMcp(url, token, LIST)).status).toBe(200);
    for (const origin of allowed) {
      expect((await postMcp(url, token, LIST, { origin })).status, origin).toBe(200);
    }
    for (const origin of refused) {
      const { error } = await (await postMcp(url, token, LIST, { origin })).json();
      expect(error.message).toContain('HOLDALL_ALLOWED_ORIGINS');
    }
  }
});

it('limits the address that a trusted proxy reports, and none that a client claims', async () => {
  async function startLimited(settings) {
    const { origin } = await startHoldall({ settings: { ...settings, HOLDALL_RATE_LIMIT: 'on' } });
    const statusFrom = async (hops) => {
      const init = { method: 'POST', body: '{}', headers: { 'x-forwarded-for': hops } };
      return (await send(`${origin}/oauth/register`, init)).status;
    };
    for (let use = 1; use <= 60; use++) {
      await statusFrom(`192.0.2.${use}, [2001:db8::${use}]:4711, 10.0.0.7`);
    }
    return statusFrom;
  }

  const behindProxy = await startLimited(TRUSTING);
  expect(await behindProxy('2001:db8::ffff')).toBe(429);
  for (const hops of ['2001:db8:0:1::1', '192.0.2.1', '2001:db8::1, not an address']) {
    expect(await behindProxy(hops), hops).toBe(400);
  }
  expect(await (await startLimited(PUBLIC))('198.51.100.1')).toBe(429);
});

it('describes each route by itself, and a token for one works at all (PCP §9.8)', async () => {
  const local = 'http://localhost:7420';
  const origins = [MAIN, OTHER, local];
  const settings = { ...PUBLIC, HOLDALL_ALTERNATE_URLS: `${OTHER},${local}` };
  const { holdall, client } = await startWithClient({ settings });
  const { access_token } = await client.connect({ resource: `${OTHER}/mcp` });
  const endpoints = origins.flatMap((origin) => [`${origin}/mcp`, `${origin}/c/me/mcp`]);

  for (const origin of origins) {
    const { host } = new URL(origin);
    const read = async (path) =>
      JSON.parse((await send(holdall.origin + path, { headers: { host } })).text);
    const document = await read('/.well-known/pcp.json');
    expectValidPcp('discovery.schema.json', document);
    expect(document.mcp_endpoint).toBe(`${origin}/mcp`);
    expect([document.mcp_endpoint, ...document.alternate_endpoints].sort()).toEqual(
      endpoints.toSorted(),
    );
    expect(await read(document.resource_metadata.slice(origin.length))).toMatchObject({
      resource: `${origin}/mcp`,
      authorization_servers: [origin],
    });

    const { status } = await send(holdall.url, {
      method: 'POST',
      headers: {
        host,
        authorization: `Bearer ${access_token}`,
        'content-type': 'application/json',
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...LIST }),
    });
    expect(status).toBe(200);
  }
  expect((await client.ask({ resource: 'https://other.example/mcp' })).sent.error).toBe(
    'invalid_target',
  );
});

// These call the check alone, so that a failure of it could not open a port.
const check = (environment) => () => {
  const settings = readSettings(environment);
  checkExposure(settings, settings.listenAddress);
};

it.each([
  [{ HOLDALL_LISTEN: '0.0.0.0', HOLDALL_URL: MAIN }, 'HOLDALL_PROXY_ENDS_TLS=on'],
  [{ HOLDALL_LISTEN: '[::]', ...TRUSTING }, 'will not serve plain HTTP'],
  [{ HOLDALL_LISTEN: '192.0.2.1', HOLDALL_PROXY_ENDS_TLS: 'on' }, 'set HOLDALL_URL'],
  [{ HOLDALL_URL: 'http://memory.example' }, 'HOLDALL_URL has'],
  [{ HOLDALL_URL: 'http://memory.example', HOLDALL_PROXY_ENDS_TLS: 'on' }, 'HOLDALL_URL has'],
  [{ ...PUBLIC, HOLDALL_ALTERNATE_URLS: 'http://192.0.2.1' }, 'HOLDALL_ALTERNATE_URLS has'],
  [{ HOLDALL_ALTERNATE_URLS: OTHER }, 'Set HOLDALL_URL'],
  [{ HOLDALL_LISTEN: 'memory.example' }, 'HOLDALL_LISTEN takes'],
  [{ HOLDALL_TRUSTED_PROXIES: '0.0.0.0/0' }, 'HOLDALL_TRUSTED_PROXIES takes'],
  [{ HOLDALL_TRUSTED_PROXIES: '10.0.0.0/33' }, 'HOLDALL_TRUSTED_PROXIES takes'],
])('refuses to start with %o', (environment, advice) => {
  expect(check(environment)).toThrow(advice);
});

it.each([
  { HOLDALL_LISTEN: '0.0.0.0', HOLDALL_URL: MAIN, HOLDALL_PROXY_ENDS_TLS: 'on' },
  { HOLDALL_LISTEN: '::', HOLDALL_URL: MAIN, HOLDALL_TLS_CERT: 'a', HOLDALL_TLS_KEY: 'b' },
  { HOLDALL_LISTEN: '127.0.0.2', HOLDALL_URL: 'http://[::1]:7420' },
])('accepts %o', (environment) => {
  expect(check(environment)).not.toThrow();
});

it('makes that check when it starts, and listens only where it is told to', async () => {
  const settings = { HOLDALL_URL: 'http://memory.example' };
  await expect(startHoldall({ settings })).rejects.toThrow('unencrypted');
  const { addresses } = await startHoldall({ settings: { HOLDALL_LISTEN: '127.0.0.1' } });
  expect(addresses).toEqual(['127.0.0.1']);
});
