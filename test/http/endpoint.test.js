import { expect, it } from 'vitest';
import { MAX_REQUEST_BYTES } from '../../src/pcp/limits.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { createToken } from '../../src/people/tokens.ts';
import { startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { send } from './request.js';

const LIST = { method: 'tools/list' };

const statusWithHost = async (url, host) => (await send(url, { headers: { host } })).status;

it('challenges a request with no usable token, on loopback too', async () => {
  const { origin, url, newToken } = await startHoldall();
  const metadata = `resource_metadata="${origin}/.well-known/oauth-protected-resource/mcp"`;
  const scope = 'scope="profile.core:read memory:read memory:write ext.page:write"';

  for (const response of [
    await postMcp(url, undefined, LIST),
    await postMcp(`${url}?access_token=${await newToken()}`, undefined, LIST),
    await fetch(url),
  ]) {
    expect(response.status).toBe(401);
    expect(response.headers.get('www-authenticate')).toBe(`Bearer ${metadata}, ${scope}`);
  }
  const wrong = await postMcp(url, 'holdall_pat_wrong', LIST);
  expect(wrong.status).toBe(401);
  expect(wrong.headers.get('www-authenticate')).toContain(`error="invalid_token", ${metadata}`);
});

it('says invalid_token of one that has expired or was revoked', async () => {
  const { url, clock, asOwner } = await startHoldall();
  const expired = await asOwner(createToken, { name: 'expired', lifetime_ms: 1 });
  const revoked = await asOwner(createToken, { name: 'revoked' });
  await asOwner(revokeGrant, { id: revoked.grant.id });
  clock.advance(1);

  for (const { token } of [expired, revoked]) {
    const { status, headers } = await postMcp(url, token, LIST);
    expect(status).toBe(401);
    expect(headers.get('www-authenticate')).toContain('error="invalid_token"');
  }
});

it('A13: serves every address of the context directly, and no other context', async () => {
  const { origin, newToken } = await startHoldall();
  const token = await newToken();

  for (const path of ['/mcp', '/mcp/', '/c/me/mcp', '/c/me/mcp/']) {
    const response = await postMcp(origin + path, token, LIST);
    expect([response.status, response.redirected], path).toEqual([200, false]);
  }
  for (const sent of [token, undefined]) {
    const unknown = await postMcp(`${origin}/c/other/mcp`, sent, LIST);
    expect([unknown.status, unknown.headers.get('www-authenticate')]).toEqual([404, null]);
    expect((await unknown.json()).error.code).toBe('not_found');
  }
});

it('A16: answers a call that the token can never make with 403 and the scopes, in a batch too', async () => {
  const { url, newToken, connect } = await startHoldall();
  const token = await newToken(['memory:read']);
  const write = toolCall('memory_write', { path: 'a', body: 'b' });
  const batch = [write, toolCall('audit_list')].map((call, id) => ({
    jsonrpc: '2.0',
    id,
    ...call,
  }));

  for (const [message, scopes] of [
    [write, 'memory:write'],
    [batch, 'memory:write audit:read'],
  ]) {
    const response = await postMcp(url, token, message);
    expect(response.status).toBe(403);
    expect(response.headers.get('www-authenticate')).toMatch(
      new RegExp(`error="insufficient_scope".*resource_metadata=.*scope="${scopes}"`),
    );
    expect((await response.json()).error.required_scopes).toEqual(scopes.split(' '));
  }
  expect((await (await connect()).fail('memory_read', { path: 'a' })).code).toBe('not_found');
});

it('A17: answers in JSON unless only a stream is acceptable', async () => {
  const { url, newToken } = await startHoldall();
  const token = await newToken();
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const modernHeaders = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/list' };

  for (const [message, headers] of [
    [LIST, {}],
    [{ ...LIST, params: { _meta } }, modernHeaders],
  ]) {
    for (const accept of ['*/*', '', 'application/json', 'text/event-stream']) {
      const response = await postMcp(url, token, message, { ...headers, accept });
      const type = accept === 'text/event-stream' ? accept : 'application/json';
      expect(response.headers.get('content-type'), accept).toContain(type);
      expect(await response.text()).toContain('memory_write');
    }
  }
});

it('A20: keeps no session, ignores a stale one, and answers GET with 405', async () => {
  const first = await startHoldall();
  const token = await first.newToken();
  await first.stop();
  const { url } = await startHoldall({ place: first.place });

  const response = await postMcp(url, token, LIST, { 'mcp-session-id': 'yesterday' });

  expect([response.status, response.headers.get('mcp-session-id')]).toEqual([200, null]);
  expect(await response.json()).toEqual(await (await postMcp(url, token, LIST)).json());
  for (const method of ['GET', 'DELETE']) {
    const headers = { authorization: `Bearer ${token}`, accept: 'text/event-stream' };
    expect((await fetch(url, { method, headers })).status).toBe(405);
  }
});

it('A21: returns an older revision to a client that asks for it', async () => {
  const { url, newToken } = await startHoldall();
  const token = await newToken();
  for (const protocolVersion of ['2025-11-25', '2025-06-18', '2025-03-26']) {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'x', version: '1' } };
    const response = await postMcp(url, token, { method: 'initialize', params });
    expect((await response.json()).result.protocolVersion).toBe(protocolVersion);
  }
});

it('A29: refuses a body that is too large, not JSON or not UTF-8, and serves the next', async () => {
  const { url, newToken } = await startHoldall();
  const token = await newToken();
  const send = async (body, type = 'application/json') => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': type };
    return (await fetch(url, { method: 'POST', headers, body })).status;
  };
  const list = JSON.stringify({ jsonrpc: '2.0', id: 'é', ...LIST });
  const padded = (size) => list + ' '.repeat(size - Buffer.byteLength(list));

  expect(await send(padded(MAX_REQUEST_BYTES + 1))).toBe(413);
  expect(await send('{"jsonrpc":')).toBe(400);
  expect(await send('null')).toBe(400);
  expect(await send(Buffer.from(list, 'latin1'))).toBe(400);
  expect(await send(list, 'text/plain')).toBe(415);
  expect(await send(padded(MAX_REQUEST_BYTES))).toBe(200);
});

it('refuses a foreign Host, and any Origin that the owner has not allowed', async () => {
  const settings = { HOLDALL_ALLOWED_ORIGINS: 'https://app.example' };
  const { origin, url, newToken } = await startHoldall({ settings });
  const token = await newToken();
  const { port } = new URL(url);
  const discovery = `${origin}/.well-known/pcp.json`;

  for (const host of [`rebound.example:${port}`, 'localhost:1', `localhost.example:${port}`]) {
    expect(await statusWithHost(discovery, host), host).toBe(403);
  }
  expect(await statusWithHost(discovery, `localhost:${port}`)).toBe(200);

  for (const from of ['https://other.example', 'null', origin]) {
    expect((await postMcp(url, token, LIST, { origin: from })).status).toBe(403);
    const preflight = await fetch(url, { method: 'OPTIONS', headers: { origin: from } });
    expect(preflight.headers.get('access-control-allow-origin')).toBeNull();
  }
  const allowed = await postMcp(url, token, LIST, { origin: 'https://app.example' });
  expect(allowed.status).toBe(200);
  expect(allowed.headers.get('access-control-allow-origin')).toBe('https://app.example');
});

it('listens on loopback only', async () => {
  const { addresses } = await startHoldall();
  expect(addresses).toContain('127.0.0.1');
  expect(['127.0.0.1', '::1']).toEqual(expect.arrayContaining(addresses));
});
