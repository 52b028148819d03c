import { expect, it } from 'vitest';
import { defaultScopes } from '../../src/pcp/scopes.ts';
import { startHoldall } from '../support/holdall.js';
import { postMcp } from '../support/mcp-client.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { addContext } from '../support/team.js';

async function publicJson(url) {
  const response = await fetch(url, {
    redirect: 'manual',
    headers: { origin: 'https://a.example' },
  });
  expect(response.status, url).toBe(200);
  expect(response.headers.get('content-type')).toContain('application/json');
  expect(response.headers.get('access-control-allow-origin')).toBe('*');
  return response.json();
}

it.each([
  ['', '/mcp', '/c/me/mcp'],
  ['/mcp', '/mcp', '/c/me/mcp'],
  ['/c/me', '/c/me/mcp', '/mcp'],
])(
  'describes the context under "%s", in agreement with its metadata',
  async (base, path, other) => {
    const { origin } = await startHoldall();

    const document = await publicJson(`${origin}${base}/.well-known/pcp.json`);

    expectValidPcp('discovery.schema.json', document);
    expect(document).toMatchObject({
      pcp_version: '0.3',
      kind: 'personal',
      mcp_endpoint: origin + path,
      resource_metadata: `${origin}/.well-known/oauth-protected-resource${path}`,
      alternate_endpoints: [origin + other],
      profile_extensions: ['pcp.health'],
      connections: [],
      encryption: { key_custody: 'host', readable_by: ['principals', 'host'] },
    });
    expect(document).not.toHaveProperty('conformance');
    expect(await publicJson(document.resource_metadata)).toMatchObject({
      resource: document.mcp_endpoint,
      authorization_servers: [origin],
      bearer_methods_supported: ['header'],
    });
  },
);

it.each([
  ['personal', 'human', undefined],
  ['work', 'human', undefined],
  ['work', 'org', 'Example Ltd'],
  ['team', 'org', 'Example Ltd'],
])(
  'tells one story of a %s context (%s) in every document',
  async (kind, controller_type, organization) => {
    const holdall = await startHoldall();
    const { origin } = holdall;
    const { url } = await addContext(holdall, { handle: 'other', kind, organization });

    const document = await publicJson(`${origin}/c/other/.well-known/pcp.json`);
    expectValidPcp('discovery.schema.json', document);
    expect(document).toMatchObject({
      pcp_version: '0.3',
      kind,
      controller_type,
      mcp_endpoint: url,
    });
    expect(JSON.stringify(document)).not.toMatch(
      /example|owner|sse_|authorization_server|conformance/i,
    );

    const metadataUrl = `${origin}/.well-known/oauth-protected-resource/c/other/mcp`;
    expect(document.resource_metadata).toBe(metadataUrl);
    expect(await publicJson(metadataUrl)).toEqual({
      resource: url,
      resource_name: 'Holdall',
      authorization_servers: [origin],
      scopes_supported: defaultScopes(kind),
      bearer_methods_supported: ['header'],
    });
    expect(await publicJson(`${origin}/.well-known/oauth-authorization-server`)).toMatchObject({
      issuer: origin,
      token_endpoint_auth_methods_supported: expect.arrayContaining(['none']),
      revocation_endpoint: `${origin}/oauth/revoke`,
    });

    const challenge = `resource_metadata="${metadataUrl}", scope="${defaultScopes(kind).join(' ')}"`;
    for (const [token, error] of [
      [undefined, ''],
      [await holdall.newToken(), 'error="invalid_token", '],
    ]) {
      const response = await postMcp(url, token, { method: 'tools/list' });
      expect(response.status).toBe(401);
      expect(response.headers.get('www-authenticate')).toBe(`Bearer ${error}${challenge}`);
      expect(await response.json()).not.toHaveProperty('jsonrpc');
    }
  },
);

it('A15: answers every unknown well-known path with a JSON 404', async () => {
  const { origin } = await startHoldall();
  for (const path of [
    '/.well-known/openid-configuration',
    '/.well-known/oauth-protected-resource/c/nobody/mcp',
    '/c/nobody/.well-known/pcp.json',
    '/c/%00/.well-known/pcp.json',
    '/c/me/.well-known/anything',
  ]) {
    const response = await fetch(origin + path, { redirect: 'manual' });
    expect(response.status, path).toBe(404);
    expect((await response.json()).error.code).toBe('not_found');
  }
});
