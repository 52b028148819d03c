import { describe, expect, test } from 'vitest';
import { HOUR } from '../../src/pcp/time.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { enrolmentLink } from '../../src/web/enrolment-link.ts';
import { approve, enrol, OWNER, openBrowser, press, signIn } from '../support/browser.js';
import { startHoldall } from '../support/holdall.js';
import { connectWithOAuth, listenForCallback } from '../support/oauth.js';
import { chromiumPath } from '../support/parts.js';
import { grantsOf, newClient, startWithClient, statusWith } from './flow.js';

describe.skipIf(!chromiumPath)('in Chromium', () => {
  test('the official client connects from the URL alone, refreshes, and is revoked', async () => {
    const holdall = await startHoldall();
    const page = await openBrowser();
    await enrol(page, await enrolmentLink(holdall.host, holdall.origin));
    expect(await page.content()).toContain(holdall.url);

    const { call, saved } = await connectWithOAuth(holdall.url, page);
    await call('memory_write', { path: 'tea', frontmatter: { title: 'Tea' }, body: 'Oolong.' });
    holdall.clock.advance(HOUR);
    expect(JSON.stringify(await call('memory_read', { path: 'tea' }))).toContain('Oolong.');

    const [grant, another] = await grantsOf(holdall);
    expect(another).toBeUndefined();
    expect(await statusWith(holdall.url, saved.tokens.access_token)).toBe(200);
    await holdall.asOwner(revokeGrant, { id: grant.id });
    expect(await statusWith(holdall.url, saved.tokens.access_token)).toBe(401);
  });

  test('A12: without scripts, a flow begun before enrolment goes on after it', async () => {
    const holdall = await startHoldall();
    const callback = await listenForCallback();
    const client = await newClient(holdall, { redirect_uris: [callback.url] });
    const page = await openBrowser({ javaScriptEnabled: false });
    await page.goto(holdall.origin + client.authorizePath());
    expect(await page.locator('h1').innerText()).toBe('Create your account first');

    const otherTab = await page.context().newPage();
    await enrol(otherTab, await enrolmentLink(holdall.host, holdall.origin));
    await otherTab.close();
    await press(page, 'Continue');
    await press(page, 'Switch account');
    await signIn(page, { ...OWNER, password: 'not the password' });
    expect(await page.getByRole('alert').innerText()).toContain('do not match');
    await signIn(page);

    await page.locator('[value="memory:write"]').uncheck();
    expect(await page.getByLabel('Read the access log').isVisible()).toBe(false);
    await page.getByText('Allow more than it asks for').click();
    await page.getByLabel('Read the access log').check();
    await press(page, 'Allow');

    const [{ method, headers, query }] = callback.visits;
    expect(method).toBe('GET');
    expect(headers.referer).toBeUndefined();
    const { body } = await client.redeem(query.get('code'));
    expect(body.scope).toBe('profile.core:read memory:read audit:read');
  });

  test('the screen’s links and settings choose the grant, its grace and its tools', async () => {
    const callback = await listenForCallback({ hostname: 'localhost' });
    const { holdall, client } = await startWithClient({}, { redirect_uris: [callback.url] });
    await client.connect({ scope: 'memory:read' });
    const page = await openBrowser({ javaScriptEnabled: false });
    await page.goto(holdall.origin + client.authorizePath({ scope: 'audit:read' }));
    await signIn(page);
    await press(page, 'Connect it separately');
    await press(page, await page.getByRole('link', { name: /^Update the one/ }).innerText());
    await page.getByText('Compatibility').click();
    await page.getByLabel('Stay connected').check();
    await page.getByRole('combobox').selectOption('chatgpt');
    await press(page, 'Allow');

    expect((await client.redeem(callback.visits[0].query.get('code'))).status).toBe(200);
    expect(await grantsOf(holdall)).toMatchObject([
      { scopes: ['memory:read', 'audit:read'], refresh_grace: true, toolset: 'chatgpt' },
    ]);
  });

  test('A11: Allow gets through a callback that redirects to another origin', async () => {
    const last = await listenForCallback();
    const first = await listenForCallback({ hostname: 'localhost', forwardTo: last.url });
    const { holdall, client } = await startWithClient({}, { redirect_uris: [first.url] });
    await approve(await openBrowser(), holdall.origin + client.authorizePath());
    expect((await client.redeem(last.visits[0].query.get('code'))).status).toBe(200);
  });

  test('the screen shows who asks for what, keeps names as text, and fits a phone', async () => {
    const client_name = `<img src=x><b>"Hi"</b>${'W'.repeat(70)}`;
    const { holdall, client } = await startWithClient({}, { client_name });
    const page = await openBrowser({ viewport: { width: 320, height: 640 } });
    const complaints = [];
    page.on('console', (message) => complaints.push(message.text()));
    await page.goto(holdall.origin + client.authorizePath());
    await signIn(page);

    const text = await page.locator('main').innerText();
    const facts = [client_name, 'not verified', 'personal context', `${holdall.origin}/c/me/mcp`];
    for (const fact of [...facts, OWNER.name, 'assistant.example', 'not asking for']) {
      expect(text).toContain(fact);
    }
    expect(await page.locator('main img, main b').count()).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(320);
    expect(complaints).toEqual([]);
  });
});
