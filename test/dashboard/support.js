import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { apiAt } from '../api/client.js';
import { startEnrolled } from '../oauth/flow.js';
import { launchBrowser } from '../support/browser.js';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

let browser;

export function shareBrowser() {
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
}

/** A tab whose test fails on a console error, a script's dialog or a request to another site. */
export async function openTab({ origin }, { cookie, ...options } = {}) {
  const context = await browser.newContext({
    baseURL: origin,
    reducedMotion: 'reduce',
    ...options,
  });
  if (cookie) {
    const [name, value] = cookie.split('=');
    await context.addCookies([{ name, value, url: origin }]);
  }
  const page = await context.newPage();
  const errors = [];
  const standIns = [];
  let expected;
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('dialog', (dialog) => errors.push(dialog.type()) && dialog.dismiss());
  page.on('request', (request) => {
    const site = new URL(request.url()).origin;
    return site === origin || standIns.includes(site) || errors.push(request.url());
  });
  onTestFinished(async () => {
    const unexpected = errors.filter((error) => !expected?.test(error));
    await context.close();
    expect(unexpected).toEqual([]);
  });

  // What is under a dialog cannot be used, and may have the same names.
  const top = () => page.locator('body:not(:has(dialog[open])), dialog[open]').last();
  const find = (role, name) => top().getByRole(role, { name, exact: true });
  const click = (role) => (name) => find(role, name).first().click();
  return {
    page,
    find,
    press: click('button'),
    follow: (name) => top().getByRole('link', { name }).first().click(),
    pick: (name) => top().getByRole('radio', { name }).click(),
    tick: (name) => top().getByRole('checkbox', { name }).click(),
    fill: (label, text) => top().getByLabel(label, { exact: true }).fill(text),
    select: (label, option) => find('combobox', label).selectOption({ label: option }),
    see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    gone: (text) => page.getByText(text).first().waitFor({ state: 'detached' }),
    async choose(menu, item) {
      await click('button')(menu);
      await click('menuitem')(item);
    },
    async download(act) {
      const started = page.waitForEvent('download');
      await act();
      return readFileSync(await (await started).path());
    },
    /** Chromium logs every refusal, also one that the journey is about. */
    expectStatus(statuses) {
      expected = new RegExp(`status of (${statuses})`);
    },
    /** Answers in the place of another site, which is never reached. */
    standIn(site, answer) {
      standIns.push(site);
      return page.route(`${site}/**`, answer);
    },
    async expectAccessible() {
      await page.waitForFunction(() => !document.querySelector('.skeleton'));
      if (await page.evaluate(() => !globalThis.axe)) {
        await page.evaluate(AXE);
      }
      const { violations } = await page.evaluate(() =>
        globalThis.axe.run({ resultTypes: ['violations'], preload: false }),
      );
      const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      const overflow = await page
        .locator('main')
        .evaluate((main) => main.scrollWidth - main.clientWidth);
      expect(overflow).toBe(0);
    },
  };
}

/** A Holdall, its owner's signed-in tab, and the API as that tab may call it. */
export async function startDashboard(options) {
  const holdall = await startEnrolled();
  const { cookie } = holdall.owner;
  const apiIn = (handle) => apiAt(holdall, handle, { cookie, origin: holdall.origin }).ok;
  const tab = await openTab(holdall, { cookie, ...options });
  return { holdall, api: apiIn('me'), apiIn, tab };
}

export function write(assistant, path, title, body, more) {
  return assistant.call('memory_write', { path, body, frontmatter: { title, ...more } });
}
