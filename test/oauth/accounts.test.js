import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/pcp/time.ts';
import { enrolmentLink } from '../../src/web/enrolment-link.ts';
import { OWNER } from '../support/browser.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { auditOf, startEnrolled, Visitor } from './flow.js';

async function startUnclaimed(options) {
  const holdall = await startHoldall(options);
  const newLink = () => enrolmentLink(holdall.host, holdall.origin);
  return { ...holdall, newLink, visitor: new Visitor(holdall.origin) };
}

onEachDatabase('accounts', (database) => {
  test('a link survives previews and bad input, enrols once, and ends the others', async () => {
    const holdall = await startUnclaimed({ database });
    const { visitor, newLink } = holdall;
    const [link, spare] = [await newLink(), await newLink()];
    expect((await new Visitor(holdall.origin).get(link)).status).toBe(200);

    const short = await visitor.enrol(link, { name: 'Owner', password: 'too short' });
    expect(short.status).toBe(400);
    expect(short.text).toContain('at least 12 characters');
    expect(short.text).not.toContain('too short');
    expect((await visitor.enrol(link, { ...OWNER, name: 'a\0' })).status).toBe(400);
    expect((await visitor.enrol(link, { ...OWNER, repeat: 'a slip' })).text).toContain('differ');

    expect(await visitor.enrol(link)).toMatchObject({ status: 303, location: '/' });
    expect(await visitor.isSignedIn()).toBe(true);
    for (const dead of [link, spare]) {
      expect((await visitor.post(dead, { ...OWNER, name: 'Second' })).status).toBe(404);
    }
    expect(await newLink()).toBeUndefined();
    expect(await auditOf(holdall)).toContainEqual(
      expect.objectContaining({
        action: 'principal.enrol',
        categories: ['principal'],
        outcome: 'ok',
      }),
    );
  });

  test('arriving first, or with an expired link, enrols nobody', async () => {
    const { visitor, newLink, clock } = await startUnclaimed({ database });
    const link = await newLink();
    await visitor.get(link);
    expect((await visitor.get('/')).text).toContain('Create your account first');
    clock.advance(DAY);
    for (const path of ['/enrol', '/enrol?key=guess', link]) {
      expect((await visitor.post(path, OWNER)).status).toBe(404);
    }
    expect(await newLink()).toBeDefined();
  });

  test('of two who enrol at once, one becomes the owner', async () => {
    const { origin, newLink } = await startUnclaimed({ database });
    const people = [];
    for (const name of ['One', 'Two']) {
      const person = { name, link: await newLink(), visitor: new Visitor(origin) };
      await person.visitor.get(person.link);
      people.push(person);
    }
    const pages = await Promise.all(
      people.map(({ name, link, visitor }) =>
        visitor.post(link, { ...OWNER, name, repeat: OWNER.password }),
      ),
    );
    expect(pages.map(({ status }) => status).sort()).toEqual([303, 404]);
  });

  test('signing in needs the password, renews the cookie, and lasts until it ends', async () => {
    const { origin, clock } = await startEnrolled({ database });
    const visitor = new Visitor(origin);
    for (const wrong of [{ password: 'wrong' }, { name: 'Nobody' }, { name: '\0' }]) {
      const page = await visitor.signIn({ ...OWNER, ...wrong });
      expect(page.status).toBe(400);
      expect(page.text).toContain('That name and password do not match.');
    }
    const earlier = Object.assign(new Visitor(origin), { cookie: visitor.cookie });
    await visitor.signIn({ ...OWNER, name: ' oWNER ' });
    expect(await visitor.isSignedIn()).toBe(true);
    expect(await earlier.isSignedIn()).toBe(false);

    await visitor.post('/sign-out', {});
    expect(await visitor.isSignedIn()).toBe(false);

    expect((await visitor.signIn()).status).toBe(303);
    clock.advance(12 * HOUR);
    expect(await visitor.isSignedIn()).toBe(false);
  });
});

test('a form leads on only to our own pages', async () => {
  const { owner, origin } = await startEnrolled();
  await owner.get('/');
  for (const next of [
    'https://other.example/',
    '//other.example',
    '/\\other.example',
    '@other.example',
    '/\r\nx',
  ]) {
    const { location } = await owner.post('/sign-out', { next });
    expect(new URL(location).origin).toBe(origin);
  }
});

test('cookies are per port on loopback, and host-only with HSTS under https', async () => {
  const local = await startUnclaimed();
  const plain = await local.visitor.get(await local.newLink());
  expect(plain.headers.get('set-cookie')).toMatch(
    /^holdall-\d+=.+; Path=\/; HttpOnly; SameSite=Lax$/,
  );
  expect(plain.headers.get('strict-transport-security')).toBeNull();

  const remote = await startUnclaimed({ settings: { HOLDALL_URL: 'https://memory.example' } });
  const secure = await remote.visitor.get(await remote.newLink());
  expect(secure.headers.get('set-cookie')).toMatch(/^__Host-holdall=.+; HttpOnly; Secure/);
  expect(secure.headers.get('strict-transport-security')).toMatch(/^max-age=/);
});

test('guesses at one name are limited, however it is spelt', async () => {
  const { origin } = await startEnrolled({ settings: { HOLDALL_RATE_LIMIT: 'on' } });
  const visitor = new Visitor(origin);
  for (let guess = 0; guess < 10; guess++) {
    expect((await visitor.signIn({ name: 'OWNER', password: 'wrong' })).status).toBe(400);
  }
  const page = await visitor.signIn();
  expect(page.status).toBe(429);
  expect(Number(page.headers.get('retry-after'))).toBeGreaterThan(0);
  expect((await visitor.signIn({ name: 'Another', password: 'wrong' })).status).toBe(400);
});
