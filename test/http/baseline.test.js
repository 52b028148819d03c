// What PCP §9.3 and §9.4 ask of every route.
import { Hono } from 'hono';
import { expect, it } from 'vitest';
import { createApp } from '../../src/http/app.ts';
import { encode, startEnrolled, Visitor } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';
import { send } from './request.js';

it('sends every page with a strict policy, unframeable and uncached', async () => {
  const { host, origin, owner } = await startEnrolled();
  const paths = createApp(host, new Hono())
    .routes.filter(({ method, path }) => method === 'GET' && !path.startsWith('/api/'))
    .map(({ path }) => path.replace(/:\w+|\*/g, 'me'));

  const pages = new Set();
  for (const visitor of [owner, new Visitor(origin)]) {
    for (const path of new Set(paths)) {
      const { headers } = await visitor.get(path);
      if (headers.get('content-type')?.startsWith('text/html')) {
        pages.add(path);
        const policy = headers.get('content-security-policy');
        expect(policy, path).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
        expect([policy.includes('unsafe-'), headers.get('cache-control')]).toEqual([
          false,
          'no-store',
        ]);
      }
    }
  }
  expect([...pages]).toEqual(expect.arrayContaining(['/', '/account', '/oauth/authorize']));
});

it('serves no stored file by its path', async () => {
  const { origin } = await startHoldall();
  for (const folder of ['/', '/assets/', '/assets/..%2F..%2F']) {
    for (const name of ['holdall.db', 'master.key', 'package.json']) {
      expect((await fetch(origin + folder + name)).status, folder + name).toBe(404);
    }
  }
});

it('answers a health check under a foreign Host only where it has a public URL', async () => {
  const statusOf = async (settings) => {
    const { origin } = await startHoldall({ settings });
    return (await send(`${origin}/healthz`, { headers: { host: 'rebound.example' } })).status;
  };
  expect(await statusOf({})).toBe(403);
  expect(await statusOf({ HOLDALL_URL: 'https://memory.example' })).toBe(200);
});

it.for([
  ['POST', 'token', 120],
  ['POST', 'revoke', 120],
  ['GET', 'authorize', 300],
])('limits %s /oauth/%s for clients that do not exist', async ([method, endpoint, limit]) => {
  const { origin } = await startHoldall({ settings: { HOLDALL_RATE_LIMIT: 'on' } });
  const responses = [];
  while (responses.length <= limit) {
    const fields = encode({ client_id: `nobody-${responses.length}` });
    const init = method === 'POST' ? { method, body: fields } : {};
    const response = await fetch(`${origin}/oauth/${endpoint}?${init.body ? '' : fields}`, init);
    await response.arrayBuffer();
    responses.push(response);
  }
  expect(responses.findIndex(({ status }) => status === 429)).toBe(limit);
  expect(Number(responses.at(-1).headers.get('retry-after'))).toBeGreaterThan(0);
});
