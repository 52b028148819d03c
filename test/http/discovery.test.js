import { expect, it } from 'vitest';
import { startHoldall } from '../support/holdall.js';
import { expectValidPcp } from '../support/pcp-schemas.js';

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
