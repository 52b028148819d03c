import { expect, test } from 'vitest';
import { DAY } from '../../../src/pcp/time.ts';
import { startDashboard, write } from '../support.js';

export function memoryJourneys() {
  test('a page is found, edited against a clash, brought back, marked and binned', async () => {
    const { holdall, api, tab } = await startDashboard();
    const assistant = await holdall.connect();
    const kept = { tags: ['a,b'], importance: 0.9, x_shelf: 'B4' };
    await write(assistant, 'tea', 'Tea', 'Black tea with **lemons**.', kept);
    await write(assistant, 'bike', 'Bike', 'Oil the chain.');
    const stored = () => api('GET /page?path=tea');
    await tab.page.goto('/app/me/memory');
    await tab.see('2 pages');
    await tab.page.keyboard.type('/lemon');
    await tab.gone('Bike');
    expect(await tab.page.locator('mark').innerText()).toBe('lemons');
    await tab.follow('Black tea');
    expect(await tab.page.locator('.prose strong').innerText()).toBe('lemons');
    expect(tab.page.url()).not.toMatch(/tea|lemon/);
    await tab.expectAccessible();

    await tab.press('Edit');
    await tab.fill('Text', 'Green tea.');
    await tab.page.keyboard.press('Escape');
    await tab.see('Discard your changes?');
    await tab.press('Cancel');
    await assistant.call('memory_write', { path: 'tea', mode: 'append', body: 'No sugar.' });
    tab.expectStatus('409|404');
    await tab.press('Save');
    await tab.see('changed while you were editing');
    await tab.expectAccessible();
    expect((await stored()).body).toContain('No sugar.');
    await tab.press('Replace with mine');
    await tab.see('Saved.');
    expect(await stored()).toMatchObject({ body: 'Green tea.', frontmatter: kept });

    await tab.pick('History');
    await tab.see('Version 2');
    await tab.press('Bring back this version');
    await tab.see('Version 2 is back');
    await tab.press('Pin');
    await tab.see('It will not fade');
    await tab.choose('More for this page', 'Mark as sensitive');
    await tab.see('Hidden from assistants');
    expect((await assistant.fail('memory_read', { path: 'tea' })).code).toBe('not_found');
    await tab.choose('More for this page', 'Move to the bin');
    await tab.see('Moved 1 page');
    await tab.follow('Bin');
    await tab.press('Bring back');
    await tab.see('The bin is empty');
    expect(await stored()).toMatchObject({
      body: 'Black tea with **lemons**.\nNo sugar.',
      frontmatter: { ...kept, x_pinned: true },
    });
  });

  test('a page comes back from the bin although its path has been taken', async () => {
    const { holdall, api, tab } = await startDashboard();
    const assistant = await holdall.connect();
    await write(assistant, 'tea', 'Tea', 'Black.');
    await assistant.call('page_delete', { path: 'tea' });
    await write(assistant, 'tea', 'Tea', 'Green.');
    tab.expectStatus('409');
    await tab.page.goto('/app/me/bin');
    await tab.press('Bring back');
    await tab.see('The page is back as tea-');
    expect((await api('GET /page?path=tea')).body).toBe('Green.');
  });

  test('a wikilink that names a folder leads to the namesake in that folder', async () => {
    const { holdall, tab } = await startDashboard();
    const assistant = await holdall.connect();
    await write(assistant, 'barn/a', 'Roof Plan', 'Tin.');
    await write(assistant, 'my-house/b', 'Roof Plan', 'Slate.');
    await write(assistant, 'day', 'Day', '[[Barn/Roof Plan|first]] [[My House/Roof Plan|second]]');
    await tab.page.goto('/app/me/memory?path=day');
    await tab.follow('second');
    await tab.see('my-house/b');
  });

  test('a one-line page is corrected with its title, and the log names only what was saved', async () => {
    const { holdall, api, tab } = await startDashboard();
    const assistant = await holdall.connect(undefined, { name: 'Chatty' });
    await assistant.call('memory_write', { path: 'noor', body: 'Noor lives in Porto' });
    await tab.page.goto('/app/me/memory');
    await tab.follow('Noor lives in Porto');
    await tab.press('Edit');
    await tab.fill('Text', 'Noor lives in Ghent');
    await tab.page.keyboard.press('Control+s');
    await tab.see('Saved.');
    expect((await api('GET /page?path=noor')).frontmatter.title).toBe('Noor lives in Ghent');

    const { similar } = await write(assistant, 'people/noor', 'Twin', 'Noor lives in Ghent');
    expect(similar).toMatchObject([{ path: 'noor' }]);
    const successor = { path: 'new', body: 'Bruges', frontmatter: { title: 'Moved' } };
    await assistant.call('memory_write', { ...successor, supersedes: 'people/noor' });
    await tab.follow('Access log');
    await tab.see('Chatty saved Twin');
    const lines = await tab.page.locator('.log p').allInnerTexts();
    expect(lines.slice(0, 2)).toEqual(['Chatty saved Moved', 'Chatty saved Twin']);
  });

  test('long lists and long pages are whole, and change in bulk', async () => {
    const { holdall, api, tab } = await startDashboard();
    const long = `${'A long line of text.\n'.repeat(4000)}The end.`;
    await api('POST /page', {
      path: 'long',
      body: long,
      frontmatter: { title: 'Long', tags: ['mine'] },
    });
    await api('POST /partitions', { name: 'work', label: 'Work' });
    // Its name is the dashboard's own, whose page must stay.
    const assistant = await holdall.connect(undefined, { name: 'web' });
    await Promise.all(
      Array.from({ length: 110 }, (_, n) => write(assistant, `n/${n}`, `Note ${n}`, 'Hello.')),
    );
    await tab.page.goto('/app/me/memory');
    await tab.see('111 pages');
    await tab.page.waitForFunction(() => {
      const list = document.querySelector('.page-list');
      list.scrollTo(0, list.scrollHeight);
      return list.textContent.includes('Long');
    });
    expect(await tab.page.locator('.page-list li').count()).toBeLessThan(50);
    await tab.follow('Long');
    await tab.press('Edit');
    await tab.fill('Title', 'Longer');
    await tab.press('Save');
    await tab.see('Saved.');
    expect((await api('GET /page?path=long')).total_characters).toBe(long.length);

    await tab.choose('More for your memory', 'Remove what an assistant wrote…');
    await tab.select('Assistant', 'web (client)');
    await tab.see('That is 110 pages');
    await tab.press('Move to the bin');
    await tab.see(/^1 page$/);
    await tab.press('Undo');
    await tab.see('111 pages');

    await tab.select('Tag', 'mine (1)');
    await tab.see(/^1 page$/);
    await tab.choose('More for your memory', 'Select pages');
    await tab.tick('Select all');
    await tab.press('Move to a bucket');
    await tab.see('Move 1 page');
    await tab.select('Bucket', 'Work');
    await tab.press('Move');
    await tab.see('Moved 1 page to Work');
    expect((await api('GET /pages?partition=work')).total).toBe(1);
  });

  test('a new page is linked, mapped and scored, and doubles and faded pages are tidied', async () => {
    const { holdall, api, tab } = await startDashboard();
    const add = (title, body) => api('POST /pages', { body, frontmatter: { title } });
    holdall.clock.advance(-900 * DAY);
    await add('Old parking code', 'On the fridge.');
    holdall.clock.advance(900 * DAY - 1000);
    await add('Coffee order', 'Flat white, oat milk, no sugar.');
    holdall.clock.advance(1000);
    await add('My coffee order', 'Flat white, oat milk, one sugar.');
    await add('Azores', 'Ten days in May.');

    await tab.page.goto('/app/me/memory');
    await tab.press('New page');
    await tab.fill('Title', 'Passport');
    await tab.fill('Text', 'Needed for the [[Azores]].');
    await tab.press('Save');
    await tab.page.locator('.prose a').click();
    await tab.see('Ten days in May.');
    await tab.pick('Links');
    await tab.see('Mentioned in');
    await tab.follow('Map');
    await tab.see('Showing 2 of 5 pages');
    await tab.expectAccessible();
    await tab.find('link', 'Azores').locator('circle').click();
    await tab.pick('Score');
    await tab.see('linked with other pages');

    await tab.follow('Tidy up');
    await tab.see('one sugar');
    await tab.expectAccessible();
    await tab.press('The newer replaces the older');
    await tab.see('Nothing looks doubled');
    holdall.clock.advance(1000);
    await add('Azores', 'Hire a car.');
    await tab.page.reload();
    await tab.press('Merge them');
    await tab.see('Nothing looks doubled');
    expect((await api('GET /page?path=notes/azores')).body).toMatch(/May\.\s+Hire a car/);
    holdall.clock.advance(1000);
    await add('Azores', 'Called off.');
    await tab.page.reload();
    await tab.press('Keep only the older');
    await tab.see('Nothing looks doubled');
    expect((await api('GET /page?path=notes/azores')).frontmatter.lifecycle).toBeUndefined();
    await tab.pick('Faded');
    await tab.see('Old parking code');
    await tab.press('Keep');
    await tab.see('Nothing has faded');
  });
}
