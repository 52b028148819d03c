import { describe, expect, test } from 'vitest';
import { MINUTE } from '../../src/pcp/time.ts';
import { listPasskeys } from '../../src/people/passkeys.ts';
import { addAuthenticator, openBrowser, press, signIn } from '../support/browser.js';
import { listenForCallback } from '../support/oauth.js';
import { chromiumPath } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';
import { auditOf, newClient, startEnrolled, Visitor } from './flow.js';

/** The owner has added a passkey, which Chromium's virtual authenticator holds. */
async function startWithPasskey(options) {
  const holdall = await startEnrolled(options);
  const site = holdall.origin.replace('127.0.0.1', 'localhost');
  const page = await openBrowser();
  await addAuthenticator(page);
  await page.goto(`${site}/account`);
  await signIn(page);
  await page.getByLabel('Name for a new passkey').fill('<b>Laptop</b>');
  await press(page, 'Add a passkey');
  expect(await page.getByRole('status').innerText()).toContain('ready to use');
  return { holdall, site, page };
}

/** Has the authenticator answer a challenge, and keeps the form from reaching the server. */
async function heldAnswer(page, site) {
  await page.goto(site);
  const url = `${site}/sign-in/passkey`;
  await page.route(url, (route) => route.fulfill({ body: 'Held.' }), { times: 1 });
  const sent = page.waitForRequest(url);
  await press(page, 'Use a passkey');
  return Object.fromEntries(new URLSearchParams((await sent).postData()));
}

describe.skipIf(!chromiumPath)('in Chromium', () => {
  onEachDatabase('a passkey', (database) => {
    test('is added once, signs in during an authorization, and stops when removed', async () => {
      const { holdall, site, page } = await startWithPasskey({ database });
      expect(await page.getByRole('listitem').innerText()).toContain('<b>Laptop</b>');
      await page.getByRole('button', { name: 'Add a passkey' }).click();
      expect(await page.getByRole('alert').innerText()).toContain('already holds');
      await press(page, 'Sign out');

      const callback = await listenForCallback();
      const client = await newClient(holdall, { redirect_uris: [callback.url] });
      await page.goto(site + client.authorizePath({ resource: undefined }));
      await press(page, 'Use a passkey');
      await press(page, 'Allow');
      expect((await client.redeem(callback.visits[0].query.get('code'))).status).toBe(200);

      const [{ id, last_used }] = (await holdall.asOwner(listPasskeys)).passkeys;
      expect(last_used).toBeDefined();
      await page.goto(`${site}/account`);
      // Going back to a client on this machine signed the browser out.
      await signIn(page);
      await press(page, 'Remove <b>Laptop</b>');
      await press(page, 'Sign out');
      await press(page, 'Use a passkey');
      expect(await page.getByRole('alert').innerText()).toContain('not accepted');

      const entries = (await auditOf(holdall)).filter((entry) => entry.object_ids?.includes(id));
      expect(entries.map(({ action }) => action)).toEqual([
        'passkey.add',
        'account.sign_in',
        'passkey.remove',
      ]);
    });
  });

  test('an answer counts once, in time, from its own browser and with its signature', async () => {
    const { holdall, site, page } = await startWithPasskey();
    await press(page, 'Sign out');
    const [{ name, value }] = await page.context().cookies();
    async function statusOf(answer) {
      const browser = Object.assign(new Visitor(site), { cookie: `${name}=${value}` });
      return (await browser.post('/sign-in/passkey', answer)).status;
    }

    const late = await heldAnswer(page, site);
    holdall.clock.advance(5 * MINUTE);
    expect(await statusOf(late)).toBe(400);

    const answer = await heldAnswer(page, site);
    const altered = JSON.parse(answer.credential);
    altered.response.signature = JSON.parse(late.credential).response.signature;
    expect(await statusOf({ ...answer, credential: JSON.stringify(altered) })).toBe(400);
    // The failed attempt spent the challenge.
    expect(await statusOf(answer)).toBe(400);

    const good = await heldAnswer(page, site);
    const elsewhere = new Visitor(site);
    await elsewhere.get('/');
    for (const credential of [good.credential, '', 'null', '{"id":"\\u0000"}']) {
      expect((await elsewhere.post('/sign-in/passkey', { credential })).status).toBe(400);
    }
    expect([await statusOf(good), await statusOf(good)]).toEqual([303, 400]);
  });

  test('without scripts, the pages offer no passkey and work by password', async () => {
    const { origin } = await startEnrolled();
    const page = await openBrowser({ javaScriptEnabled: false });
    await page.goto(`${origin.replace('127.0.0.1', 'localhost')}/account`);
    expect(await page.getByText('Use a passkey').isVisible()).toBe(false);
    await signIn(page);
    await press(page, 'Sign out everywhere');
    expect(await page.locator('h1').innerText()).toBe('Sign in');
  });
});
