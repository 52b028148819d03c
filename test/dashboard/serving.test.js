import { parse } from 'csv-parse/sync';
import { Hono } from 'hono';
import { expect, it } from 'vitest';
import { toCsv } from '../../dashboard/src/features/log/csv.ts';
import { dashboardRoutes } from '../../src/http/dashboard/routes.tsx';
import { startEnrolled, Visitor } from '../oauth/flow.js';

it('serves the dashboard to whoever is signed in, under a policy with no inline script', async () => {
  const { owner, origin } = await startEnrolled();
  const stranger = new Visitor(origin);
  expect((await stranger.get('/app/me/memory')).text).toContain('<h1>Sign in</h1>');
  expect((await stranger.get('/app/session.json')).status).toBe(401);

  const { text, headers } = await owner.get('/app/me/memory');
  expect(headers.get('content-security-policy')).toContain("script-src 'self';");
  expect(headers.get('content-security-policy')).not.toMatch(/unsafe|http|\*/);
  expect(headers.get('cache-control')).toBe('no-store');

  const [, script] = /<script type="module" src="([^"]+)"/.exec(text);
  const codings = { 'gzip, br': 'br', 'gzip, br;q=0': 'gzip', identity: null };
  const bodies = new Set();
  for (const [accepted, coding] of Object.entries(codings)) {
    const asset = await stranger.get(script, { headers: { 'accept-encoding': accepted } });
    expect(asset.headers.get('content-encoding')).toBe(coding);
    expect(asset.headers.get('cache-control')).toContain('immutable');
    bodies.add(asset.text);
  }
  expect(bodies.size).toBe(1);
  for (const path of ['/assets/none.js', '/assets/..%2Fmanifest.json', '/memory']) {
    expect((await owner.get(path)).status).toBe(404);
  }
});

it('says how to build the dashboard where it is absent, and still gives the address', async () => {
  const { host, owner, origin, url } = await startEnrolled();
  const app = new Hono().use((c, next) => {
    c.set('origin', origin);
    c.set('clientAddress', '127.0.0.1');
    return next();
  });
  app.route('/', dashboardRoutes(host, new URL('absent/', import.meta.url)));
  const page = await (await app.request('/', { headers: { cookie: owner.cookie } })).text();
  expect(page).toContain('npm run build');
  expect(page).toContain(url);
});

it('writes CSV in which no cell is a formula, and other text is unchanged', () => {
  const formulas = ['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '\t=1', '\r=1', '＝1', 'a;=1', 'a\n=1'];
  const plain = ['a "quoted", word', 'two\nlines', 'Đà Lạt', '1+1=2', ''];
  const [inert, same] = parse(toCsv([formulas, plain]), { bom: true, relax_column_count: true });
  expect(same).toEqual(plain);
  expect(inert.map((cell) => cell.replaceAll("'", ''))).toEqual(formulas);
  for (const cell of inert) {
    expect(cell).not.toMatch(/(^|[;\t\r\n])\s*[=+\-@＝]/);
  }
});
