import { expect, test } from 'vitest';
import { setConsolidation } from '../../../src/consolidation/settings.ts';
import { createContext } from '../../../src/people/contexts.ts';
import { addOrganization, MEMBER } from '../../provider/loopback-provider.js';
import { chatAnswer, startModelServer } from '../../support/model-server.js';
import { startDashboard } from '../support.js';

const PASSPHRASE = 'five more quite plain words';

export function controlJourneys() {
  test('a memory is made with its own keys, which are rotated, locked and unlocked', async () => {
    const { apiIn, tab } = await startDashboard();
    const { page } = tab;
    const api = apiIn('diary');
    await page.goto('/app/me/people');
    await tab.press('Make a team memory');
    await tab.fill('Name', 'Diary');
    await tab.tick('Hold my own keys');
    await tab.press('Create');
    await page.locator('[name=passphrase]').fill(PASSPHRASE);
    await page.locator('[name=repeat]').fill(PASSPHRASE);
    await tab.tick('I have saved it');
    await tab.press('Set passphrase');
    await page.waitForURL('**/app/diary');

    await api('POST /keys/rotate', {});
    await page.reload();
    await tab.follow('Go to Keys');
    await tab.see('Recovery key');
    await tab.expectAccessible();
    await tab.press('Finish it');
    await tab.see('The new keys are in place');
    const { grant } = await api('POST /tokens', { name: 'Helper' });
    await api(`GET /grants/${grant.id}/pages`);
    await tab.press('Lock now');
    await tab.press('Lock');
    await tab.follow('Unlock in this browser');
    await page.locator('input[type=password]').fill(PASSPHRASE);
    await page.keyboard.press('Enter');
    await tab.see('Token of Helper');
    await tab.see('Change passphrase');
    await expect(api(`GET /grants/${grant.id}/pages`)).rejects.toThrow(/conflict/);
    await tab.press('Let them back in');
    await tab.see('can use this memory again');
    await tab.press('Remove');
    tab.expectStatus('423');
    await tab.press('Remove');
    await tab.see('Unlock in this browser');
    const keys = await api('GET /keys');
    expect(keys).toMatchObject({ custody: 'user', locked: false });
    expect(keys.slots.map(({ kind }) => kind).sort()).toEqual(['grant', 'passphrase', 'recovery']);
  });

  test('an archive is restored, and its document found, downloaded, distilled and erased', async () => {
    const { holdall, api, apiIn, tab } = await startDashboard();
    const { page } = tab;
    const text = 'The harpsichord is tuned in May.';
    await page.goto('/app/me/data');
    const file = (name, buffer) => ({ name, buffer, mimeType: 'application/octet-stream' });
    await page.locator('input[type=file]').setInputFiles(file('tuning.txt', Buffer.from(text)));
    await tab.press('Preview');
    await tab.press('Import');
    await tab.press('Done');
    await api('POST /exports', {});
    await page.reload();
    const archive = await tab.download(() => tab.follow('Download'));

    await createContext(holdall.host, { handle: 'copy' });
    const pagesOfCopy = async () => (await apiIn('copy')('GET /pages')).total;
    await page.goto('/app/copy/data');
    await tab.press('Restore an archive');
    await page.locator('dialog input[type=file]').setInputFiles(file('me.pcp.zip', archive));
    await tab.press('Check it');
    await tab.see('A preview');
    await tab.expectAccessible();
    expect(await pagesOfCopy()).toBe(0);
    await tab.press('Restore');
    await tab.press('Done');
    await tab.see('That needs an empty memory');
    await tab.follow('Memory');
    await page.getByRole('searchbox').fill('harps');
    await page.locator('mark', { hasText: 'harpsichord' }).click();
    expect(String(await tab.download(() => tab.follow('Download the original')))).toBe(text);
    await tab.choose('More for this page', 'Erase…');
    await tab.press('See what would go');
    await tab.press('Erase for good');
    await tab.see('Nothing is left');
    expect(await pagesOfCopy()).toBe(0);

    const pages = [{ title: 'Tuning', body: 'Each May.', sources: [1] }];
    const model = await startModelServer(() => chatAnswer(JSON.stringify({ pages })));
    await holdall.asOwner(setConsolidation, { url: model.url, model: 'm', private: true });
    await page.goto('/app/me/tidy');
    await tab.pick('Distil');
    await tab.see('documents/tuning');
    await tab.expectAccessible();
    expect(model.requests).toEqual([]);
    await tab.press(`Send to ${new URL(model.url).host}`);
    await tab.see('The model made 1 suggestion');
  });

  test('the provider’s policy is set, and a member is unlinked and linked', async () => {
    const { holdall, apiIn, tab } = await startDashboard();
    await addOrganization(holdall);
    await tab.page.goto('/app/acme/people');
    await tab.page.getByText('Single sign-on').click();
    await tab.press('Choose apps');
    await tab.fill('Client IDs', 'one\ntwo');
    await tab.page.locator('[value="memory:read"]').check();
    await tab.press('Save');
    await tab.press('Unlink The engineer');
    await tab.press('Unlink');
    await tab.press('Link The engineer');
    await tab.fill('Subject', 'another');
    await tab.press('Link');
    await tab.find('button', 'Unlink The engineer').waitFor();
    await tab.expectAccessible();
    expect(await apiIn('acme')('GET /provider')).toMatchObject({
      linked: [MEMBER],
      policy: { clients: ['one', 'two'], scopes: ['memory:read'] },
    });
  });
}
