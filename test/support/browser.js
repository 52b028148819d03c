import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { chromiumPath } from './parts.js';

export const OWNER = { name: 'Owner', password: 'four plain words together' };

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // Whatever a page does, the browser stays on this machine.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
];

export function launchBrowser() {
  return chromium.launch({ executablePath: chromiumPath, args: FLAGS });
}

/** A tab in a real Chromium, which closes when the test ends. `options` are Playwright's. */
export async function openBrowser(options = {}) {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const context = await browser.newContext(options);
  return context.newPage();
}

/** Gives the tab a virtual device that holds passkeys. `options` add to Chromium's for it. */
export async function addAuthenticator(page, options) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('WebAuthn.enable');
  await devtools.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
      ...options,
    },
  });
}

async function submitAccount(page, button, { name, password }) {
  await page.getByLabel('Name').fill(name);
  for (const field of await page.locator('input[type=password]').all()) {
    await field.fill(password);
  }
  await press(page, button);
}

/** Presses a button or link, and waits for the page that it leads to. */
export async function press(page, name) {
  const control = page.getByRole('button', { name, exact: true });
  const loaded = page.waitForEvent('load');
  await control.or(page.getByRole('link', { name, exact: true })).click();
  await loaded;
}

/** Creates the owner's account through the link that `holdall serve` prints. */
export async function enrol(page, link, account = OWNER) {
  await page.goto(link);
  await submitAccount(page, 'Create account', account);
}

export function signIn(page, account = OWNER) {
  return submitAccount(page, 'Sign in', account);
}

/** Opens an authorization URL, signs in if asked to, and allows what the client requests. */
export async function approve(page, authorizationUrl) {
  await page.goto(String(authorizationUrl));
  if (await page.getByRole('heading', { name: 'Sign in' }).isVisible()) {
    await signIn(page);
  }
  await press(page, 'Allow');
}
