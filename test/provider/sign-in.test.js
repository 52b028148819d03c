import { StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { describe, expect, test } from 'vitest';
import { hashSecret } from '../../src/keys/random.ts';
import { setProvider } from '../../src/oauth/provider/set-provider.ts';
import { HOUR, MINUTE } from '../../src/pcp/time.ts';
import { signOutEverywhere, startRecovery } from '../../src/people/accounts.ts';
import { removeMember, updateMember } from '../../src/people/members.ts';
import { linkMember, unlinkMember } from '../../src/people/provider/links.ts';
import { removeProvider } from '../../src/people/provider/settings.ts';
import { newClient, startEnrolled, statusWith, Visitor } from '../oauth/flow.js';
import { openBrowser, press } from '../support/browser.js';
import { startHoldall } from '../support/holdall.js';
import { connectOver } from '../support/mcp-client.js';
import { listenForCallback, oauthProvider } from '../support/oauth.js';
import { chromiumPath } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly, storedBytes } from '../support/stored-data.js';
import { addOrganization, CLIENT_SECRET, MEMBER, SUBJECT } from './loopback-provider.js';

const BUTTON = 'Sign in with your organization';

async function start(database) {
  const holdall = await startEnrolled({ database });
  const acme = await addOrganization(holdall);
  const client = await newClient(holdall);
  const consentAt = (visitor, resource) => visitor.get(client.authorizePath({ resource }));
  const reaches = async (visitor, resource = acme.url) =>
    (await consentAt(visitor, resource)).text.includes('name="decision"');
  return { holdall, acme, consentAt, reaches };
}

onEachDatabase('a sign-in through a provider', (database) => {
  test('opens that context only, though the account behind it holds others', async () => {
    const { holdall, acme, reaches } = await start(database);
    const other = await addOrganization(holdall, 'other');
    for (const team of [acme, other]) {
      await team.asOwner(linkMember, { id: 'human:owner', subject: 'the-owner' });
    }
    const { visitor } = await acme.signIn('the-owner');

    for (const url of [acme.url, other.url, holdall.url]) {
      expect(await reaches(holdall.owner, url)).toBe(true);
      expect(await reaches(visitor, url)).toBe(url === acme.url);
    }
    expect(await visitor.isSignedIn()).toBe(false);
    expect((await visitor.get('/account')).text).toContain('<h1>Sign in</h1>');

    const { gate, runner } = holdall.host;
    const hash = hashSecret(visitor.cookie.split('=')[1]);
    const caller = await gate.byProviderSignIn(hash, await acme.context());
    for (const operation of [startRecovery, signOutEverywhere]) {
      await expect(runner.run(caller, operation, {})).rejects.toThrow('does not open your account');
    }
    expect(await holdall.owner.isSignedIn()).toBe(true);

    const stored = await storedBytes(holdall.place);
    for (const secret of [CLIENT_SECRET, SUBJECT, visitor.cookie.split('=')[1]]) {
      expect(stored.includes(secret)).toBe(false);
    }
  });

  test('ends with whatever it rests on', async () => {
    const { holdall, acme, reaches } = await start(database);
    const link = () => acme.asOwner(linkMember, { id: MEMBER, subject: SUBJECT });
    const set = () => acme.asOwner(setProvider, acme.provider.settings);
    const status = (status) => () => acme.asOwner(updateMember, { id: MEMBER, status });
    const controller = (id) => () =>
      queryDirectly(
        holdall.place,
        `UPDATE contexts SET controller = '${id}' WHERE handle = 'acme' RETURNING id`,
      );
    const endings = {
      signOut: [(visitor) => visitor.post('/sign-out')],
      time: [() => holdall.clock.advance(12 * HOUR)],
      change: [set],
      suspension: [status('suspended'), status('active')],
      transfer: [controller('human:owner'), controller((await acme.context()).controller)],
      unlink: [() => acme.asOwner(unlinkMember, { id: MEMBER }), link],
      noProvider: [() => acme.asOwner(removeProvider), () => set().then(link)],
      removal: [() => acme.asOwner(removeMember, { id: MEMBER })],
    };
    for (const [name, [end, undo]] of Object.entries(endings)) {
      const { visitor } = await acme.signIn();
      expect(await reaches(visitor), name).toBe(true);
      await end(visitor);
      expect(await reaches(visitor), name).toBe(false);
      await undo?.();
    }
    expect((await acme.signIn()).answer.status).toBe(403);
  });
});

test('only a page about the context offers its provider, also after a wrong password', async () => {
  const { holdall, acme, consentAt } = await start();
  const visitor = new Visitor(holdall.origin);
  for (const page of [await visitor.get('/'), await consentAt(visitor, holdall.url)]) {
    expect(page.text).not.toMatch(/acme|organization/i);
  }
  expect((await consentAt(visitor, acme.url)).text).toContain(BUTTON);
  const again = await visitor.post('/sign-in', { name: 'x', password: 'y', context: 'acme' });
  expect(again.text).toContain(BUTTON);
  expect((await visitor.post('/c/me/sign-in')).status).toBe(400);
  expect((await visitor.post('/c/acme/sign-in', { form_token: 'stale' })).status).toBe(403);
});

test('an answer counts once, in time, in the browser and the context that asked', async () => {
  const { holdall, acme, reaches } = await start();
  await addOrganization(holdall, 'other');
  const [visitor, stranger] = [new Visitor(holdall.origin), new Visitor(holdall.origin)];
  const answerTo = async (change) => {
    const url = await acme.begin(visitor, { next: 'https://elsewhere.example/' });
    change?.(url.searchParams);
    return acme.provider.logIn(url, SUBJECT);
  };
  async function expectRefused(who, url, words) {
    const { status, text } = await who.get(url);
    expect([status, text.includes(words), await reaches(who)]).toEqual([400, true, false]);
  }

  const late = await answerTo();
  holdall.clock.advance(15 * MINUTE);
  await expectRefused(visitor, late, 'out of date');
  for (const name of ['nonce', 'code_challenge']) {
    const altered = await answerTo((query) => query.set(name, 'a'.repeat(43)));
    await expectRefused(visitor, altered, 'did not sign you in');
    await expectRefused(visitor, altered, 'out of date');
  }

  const good = await answerTo();
  await stranger.get('/');
  await expectRefused(stranger, good, 'out of date');
  await expectRefused(visitor, good.href.replace('/acme/', '/other/'), 'out of date');
  const cookieBefore = visitor.cookie;
  expect((await visitor.get(good)).location).toBe(`${holdall.origin}/`);
  expect(visitor.cookie).not.toBe(cookieBefore);
  expect(await reaches(visitor)).toBe(true);
});

test('a subject that nobody linked is told so, as text, and gets nothing', async () => {
  const { acme, reaches } = await start();
  const { visitor, answer } = await acme.signIn('<b>new</b>');
  expect(answer.status).toBe(403);
  expect(answer.text).toContain('&lt;b&gt;new&lt;/b&gt;');
  expect(await reaches(visitor)).toBe(false);
});

describe.skipIf(!chromiumPath)('in Chromium', () => {
  test('a member without an account goes from a client’s authorization to a tool call', async () => {
    const holdall = await startHoldall();
    const acme = await addOrganization(holdall);
    const page = await openBrowser({ javaScriptEnabled: false });
    const callback = await listenForCallback();
    async function visit(url) {
      await page.goto(String(url));
      await page.getByRole('button', { name: BUTTON }).click();
      await page.getByLabel('Login').fill(SUBJECT);
      await press(page, 'Log in');
      expect(await page.locator('main').innerText()).toContain('The engineer');
      await press(page, 'Allow');
    }
    const authProvider = oauthProvider({ redirectUrl: callback.url, visit });
    const transport = () => new StreamableHTTPClientTransport(new URL(acme.url), { authProvider });
    const unauthorized = transport();
    await expect(connectOver(unauthorized)).rejects.toThrow(UnauthorizedError);
    await unauthorized.finishAuth(callback.visits[0].query);

    const { call } = await connectOver(transport());
    const plan = { path: 'plan', frontmatter: { title: 'Plan' }, body: 'Ship.' };
    await call('memory_write', plan);
    const reviewer = await acme.connect('human:owner', {
      scopes: ['memory:read', 'memory:review'],
    });
    expect(JSON.stringify(await reviewer.call('review_list', {}))).toContain(MEMBER);
    expect(await statusWith(holdall.url, authProvider.saved.tokens.access_token)).toBe(401);
  });
});
