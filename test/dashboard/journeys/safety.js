import { expect, test } from 'vitest';
import { startDashboard, write } from '../support.js';

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';

export function safetyJourneys() {
  test('stored text stays text on every screen, and loads nothing', async () => {
    const { holdall, api, tab } = await startDashboard({ viewport: { width: 360, height: 740 } });
    const body = [
      MARKUP,
      '[script](javascript:alert(3)) [data](data:text/html,x) [bare](//images.example/a)',
      `[neighbour](http://localhost:1/) [own](${holdall.origin}/account) [web](https://web.example/)`,
      '[dotted](http://localhost.:1/) [mapped](http://[::ffff:127.0.0.1]/)',
      '![pixel](https://images.example/pixel.png) ![own](/healthz)',
      '<iframe src="https://images.example"></iframe><style>body{display:none}</style>',
      `- [x] ${'w'.repeat(300)} [[Plain]]`,
    ].join('\n\n');
    await api('POST /partitions', { name: 'odd', label: MARKUP, description: MARKUP });
    await api('PATCH /profile', { name: MARKUP });
    const assistant = await holdall.connect(undefined, { name: MARKUP });
    await write(assistant, 'plain', 'Plain', 'Plain.');
    await write(assistant, 'odd', MARKUP, body, { tags: ['<b>'], partition: 'odd' });
    await write(await holdall.connectWith({ needs_review: true }), 'new', MARKUP, body);

    const sections = ['', 'assistants', 'review', 'log', 'buckets', 'map', 'memory?path=odd'];
    for (const section of sections) {
      await tab.page.goto(`/app/me/${section}`);
      await tab.see('<img src=x');
      expect(await tab.page.locator('#root :is(img, script, iframe, style)').count()).toBe(0);
    }
    await tab.page.locator('.prose').getByRole('link', { name: 'Plain' }).waitFor();
    const links = await tab.page
      .locator('.prose a')
      .evaluateAll((all) => all.map((a) => a.getAttribute('href')));
    expect(links).toEqual([
      'https://web.example/',
      'https://images.example/pixel.png',
      '/app/me/memory?path=plain',
    ]);
    await tab.expectAccessible();
  });

  test('the first load is under 250 kB with gzip, fonts included, and has no editor or graph', async () => {
    const { holdall, tab } = await startDashboard();
    const urls = new Set();
    tab.page.on(
      'request',
      (request) => request.url().includes('/assets/') && urls.add(request.url()),
    );
    await tab.page.goto(holdall.origin);
    await tab.see('All quiet');
    await tab.page.evaluate(() => document.fonts.ready.then(() => {}));

    let bytes = 0;
    for (const url of urls) {
      const response = await fetch(url, { headers: { 'accept-encoding': 'gzip' } });
      bytes += Number(response.headers.get('content-length'));
      expect(await response.text()).not.toMatch(/cm-announced|velocityDecay/);
    }
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(250_000);
  });
}
