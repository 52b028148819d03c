// Times the dashboard's memory screen in a real Chromium, over many pages.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { bindingOf } from '#dist/access/caller.js';
import { openHost } from '#dist/host/host.js';
import { readSettings } from '#dist/host/settings.js';
import { listen } from '#dist/http/listen.js';
import { compose } from '#dist/memory/save.js';
import { enrolmentLink } from '#dist/web/enrolment-link.js';
import { chromiumPath } from '../test/support/parts.js';
import { quantile } from './quantile.js';
import { readCounts } from './setup.js';
import { textMaker } from './text.js';
import { timed } from './timing.js';

const BATCH = 1000;
const SEARCHES = 20;
const FRAMES = 200;

const size = readCounts({ pages: 100_000 });
const text = textMaker(1);

/** Straight into the store, since it is reading that is measured. */
async function load(host, pages) {
  const context = await host.store.host.contexts.byId(host.firstContextId);
  const binding = bindingOf(await host.gate.asOperator(context), Date.now());
  const source = { principal: context.controller, client: 'bench' };
  for (let first = 0; first < pages; first += BATCH) {
    await host.store.writeContext(binding, async ({ pageChanges }) => {
      for (let number = first; number < Math.min(first + BATCH, pages); number++) {
        const { frontmatter, ...page } = text.page(number);
        const updated = new Date(Date.now() - (pages - number) * 60_000).toISOString();
        const stamps = { id: `pg_${number}`, updated, source };
        await pageChanges.create(
          compose({ ...page, frontmatter: { ...frontmatter, ...stamps } }, source),
        );
      }
    });
  }
  await host.search.drain();
}

/** Runs in the page. */
async function scrollFrames(count) {
  const list = document.querySelector('.page-list');
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < count; ) {
    list.scrollBy(0, 200);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}

function report(name, times) {
  const [median, high] = [0.5, 0.95].map((share) => quantile(times, share).toFixed(0));
  console.log(`${name}: ${median} ms, 95th percentile ${high} ms`);
}

async function measure(page) {
  const open = async () => {
    await page.getByRole('link', { name: 'Memory', exact: true }).click();
    await page.locator('.page-list li').first().waitFor();
  };
  console.log(`Opening the list: ${(await timed(open)).toFixed(0)} ms`);
  report('A frame while scrolling', await page.evaluate(scrollFrames, FRAMES));
  console.log(`Rows in the document: ${await page.locator('.page-list li').count()}`);

  const searches = [];
  const search = async () => {
    const answered = page.waitForResponse('**/search');
    await page.getByRole('searchbox').fill(text.query());
    await answered;
    await page.waitForFunction(() =>
      document.querySelector('.page-list[aria-busy=false] .passage'),
    );
  };
  while (searches.length < SEARCHES) {
    searches.push(await timed(search));
  }
  report('From typing to results', searches);
}

const data = mkdtempSync(join(tmpdir(), 'holdall-bench-'));
const host = await openHost(
  readSettings({ HOLDALL_DATA: data, HOLDALL_EMBEDDER: 'none' }),
  Date.now,
);
await load(host, size.pages);
const listener = await listen(host, 0);
const browser = await chromium.launch({ executablePath: chromiumPath, args: ['--disable-gpu'] });
try {
  const page = await browser.newPage();
  await page.goto(await enrolmentLink(host, `http://127.0.0.1:${listener.port}`));
  await page.getByLabel('Name').fill('Bench');
  for (const field of await page.locator('input[type=password]').all()) {
    await field.fill('four plain words together');
  }
  await page.keyboard.press('Enter');
  await page.locator('.page-line').first().waitFor();
  await measure(page);
} finally {
  await browser.close();
  await listener.close();
  await host.close();
  rmSync(data, { recursive: true, force: true });
}
