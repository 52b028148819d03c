import { expect, test } from 'vitest';
import { enrolmentLink } from '../../../src/web/enrolment-link.ts';
import { enrol } from '../../support/browser.js';
import { startHoldall } from '../../support/holdall.js';
import { connectOverHttp } from '../../support/mcp-client.js';
import { openTab, startDashboard, write } from '../support.js';

export function assistantJourneys() {
  test('first run: a profile, a first call and a dropped file', async () => {
    const holdall = await startHoldall();
    const tab = await openTab(holdall);
    await enrol(tab.page, await enrolmentLink(holdall.host, holdall.origin));
    await tab.see('Get started');
    await tab.expectAccessible();
    await tab.press('Write a profile');
    await tab.fill('Name', 'Sam');
    await tab.press('Save');
    await tab.see('Hello, Sam');

    await tab.press('Choose one');
    await tab.see(holdall.url);
    await tab.pick('ChatGPT');
    await tab.see('cannot reach this Holdall yet');
    await tab.expectAccessible();
    const assistant = await holdall.connect(undefined, { name: 'Helper' });
    expect((await assistant.call('profile_get')).profile.name).toBe('Sam');
    await tab.see('Helper is connected');
    await tab.press('Close');

    await tab.follow('Import');
    const dataTransfer = await tab.page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['# Quince jelly\n\nBoil it twice.'], 'quince.md'));
      transfer.items.add(new File(['not a zip'], 'broken.zip'));
      return transfer;
    });
    tab.expectStatus('400');
    await tab.page.locator('.drop-zone').dispatchEvent('drop', { dataTransfer });
    await tab.press('Preview');
    await tab.see('Nothing is added yet');
    await tab.expectAccessible();
    expect((await assistant.call('memory_list')).total).toBe(0);
    await tab.press('Import');
    await tab.press('Done');
    await tab.follow('Home');
    await tab.see('Quince jelly');
    await tab.gone('Get started');
    await tab.page.getByRole('img', { name: 'Calls by day' }).waitFor();
  });

  test('an assistant gets a token, is narrowed, looked through, logged and disconnected', async () => {
    const { holdall, api, tab } = await startDashboard();
    await api('POST /partitions', { name: 'work', label: 'Work' });
    await api('POST /pages', { body: 'Plums.', frontmatter: { title: 'Orchard' } });
    await api('POST /pages', {
      body: 'Plums.',
      frontmatter: { title: 'Merger', partition: 'work' },
    });
    await tab.page.goto('/app/me/assistants');
    await tab.press('Make a token');
    await tab.fill('Name', '=Speaker');
    await tab.press('Make token');
    await tab.see('cannot show it again');
    const token = await tab.page.locator('dialog code').last().innerText();
    await tab.press('Done');
    await tab.gone(token);
    await tab.expectAccessible();

    await tab.follow('Speaker');
    await tab.tick('Only some buckets');
    await tab.expectAccessible();
    await tab.press('Save');
    await tab.see('It holds from');
    const assistant = await connectOverHttp(holdall.url, token);
    expect((await assistant.call('memory_search', { query: 'plums' })).results).toHaveLength(1);
    await tab.pick('See what it sees');
    await tab.see('It sees 1 of your 2 pages');
    await tab.fill('Search as this assistant', 'plums');
    await tab.page.locator('mark').click();
    await tab.find('heading', 'Orchard').waitFor();
    expect(await tab.page.content()).not.toContain('Merger');

    await tab.follow('What it did');
    await tab.see('=Speaker searched and found Orchard');
    await tab.expectAccessible();
    const csv = String(await tab.download(() => tab.press('Download as CSV')));
    expect(csv).toContain(`"'=Speaker","searched and found “Orchard”"`);
    await tab.page.goBack();
    await tab.press('Disconnect');
    await tab.see('loses all access');
    await tab.press('Disconnect');
    await tab.see('No assistant is connected');
    await expect(assistant.raw('memory_list')).rejects.toThrow();
  });

  test('proposals are edited, rejected, approved over newer text and approved in bulk', async () => {
    const { holdall, api, tab } = await startDashboard({ colorScheme: 'dark' });
    const save = (body) => api('POST /page', { path: 'a', body, frontmatter: { title: 'A' } });
    await save('Three runs.');
    const assistant = await holdall.connectWith({ needs_review: true });
    await write(assistant, 'a', 'A', 'Four runs.', { tags: ['sport'] });
    for (const name of 'bcde') {
      await write(assistant, name, name.toUpperCase(), `About ${name}.`);
    }
    await save('Two runs.');
    await tab.page.goto('/app/me/review');
    const on = (title, name) => tab.find('article', title).getByRole('button', { name }).click();
    expect(await tab.find('article', 'A').locator('del').innerText()).toBe('Two');
    await tab.see('sport');
    await tab.expectAccessible();

    tab.expectStatus('409');
    await on('A', 'Approve');
    await tab.press('Approve anyway');
    await on('B', 'Edit');
    await tab.fill('Text', 'Corrected.');
    await tab.press('Approve my version');
    await on('C', 'Reject');
    await tab.see('Reject this change?');
    await tab.press('Reject');
    await tab.gone('About c.');
    await tab.tick('Select all');
    await tab.press('Approve selected');
    await tab.see('You are up to date');
    expect((await api('GET /pages')).pages.map(({ path }) => path)).toEqual([...'abde']);
    expect((await api('GET /page?path=a')).body).toBe('Four runs.');
    expect((await api('GET /page?path=b')).body).toBe('Corrected.');
  });
}
