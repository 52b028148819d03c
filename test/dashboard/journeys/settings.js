import { expect, test } from 'vitest';
import { newRecoveryKey } from '../../../src/keys/recovery-key.ts';
import { createContext } from '../../../src/people/contexts.ts';
import { Visitor } from '../../oauth/flow.js';
import { signIn } from '../../support/browser.js';
import { openTab, startDashboard } from '../support.js';

export function settingsJourneys() {
  test('the profile and its sections are edited without undoing another’s change', async () => {
    const { api, tab } = await startDashboard();
    await api('PATCH /profile', {
      name: 'Sam',
      pronouns: 'they',
      timezone: 'CET-ish',
      work: { role: 'Baker' },
    });
    const schema = { type: 'object', properties: { legs: { type: 'integer' } } };
    await api('PUT /extensions/org.example.pets', { schema });
    await api('PATCH /extensions/org.example.pets', { enabled: true });
    await tab.page.goto('/app/me/profile');
    await tab.fill('Pronouns', '');
    await tab.fill('Interests', 'rye, birds');
    await api('PATCH /profile', { work: { role: 'Miller' } });
    await tab.expectAccessible();
    await tab.press('Save');
    await tab.see('Saved.');
    await tab.fill('Time zone', 'Lisbon');
    await tab.press('Save');
    expect(await tab.page.locator('input:invalid').inputValue()).toBe('Lisbon');
    await tab.fill('Time zone', 'Europe/Lisbon');
    await tab.press('Save');
    await tab.gone('Not saved yet');

    await tab.pick('Health');
    await tab.press('Add to Allergies');
    await tab.fill('To what', 'Wasps');
    await tab.press('Save');
    await tab.gone('Not saved yet');
    await tab.pick('Pets');
    await tab.fill('Legs', '4');
    await tab.press('Save');
    await tab.gone('Not saved yet');
    const { profile, extensions } = await api('GET /profile');
    expect(profile).toMatchObject({ interests: ['rye', 'birds'], work: { role: 'Miller' } });
    expect(profile.timezone).toBe('Europe/Lisbon');
    expect(profile).not.toHaveProperty('pronouns');
    expect(extensions).toMatchObject({
      'pcp.health': { allergies: [{ substance: 'Wasps' }] },
      'org.example.pets': { legs: 4 },
    });
  });

  test('a team is made, joined, shared and handed over, and its founder offboarded', async () => {
    const { holdall, apiIn, tab } = await startDashboard();
    await tab.page.goto('/app/me/people');
    await tab.press('Make a team memory');
    await tab.fill('Name', 'Design Team');
    await tab.press('Create');
    await tab.page.waitForURL('**/app/design-team');
    await tab.follow('People');
    await tab.press('Invite someone');
    await tab.fill('Name', 'Ana');
    await tab.press('Make their link');
    const link = await tab.page.locator('dialog code').innerText();
    await tab.press('Done');
    const ana = new Visitor(holdall.origin);
    await ana.enrol(link, { name: 'Ana', password: 'another four plain words' });

    await tab.follow('Buckets');
    await tab.press('New bucket');
    await tab.fill('Name', 'Clients');
    await tab.press('Create');
    await tab.choose('More for Clients', 'Who may use it…');
    await tab.select('Ana', 'Can read');
    await tab.expectAccessible();
    await tab.press('Save');
    await tab.see('Saved.');
    const { buckets } = await apiIn('design-team')('GET /partitions');
    expect(buckets.find(({ label }) => label === 'Clients').members).toContainEqual({
      principal: 'human:ana',
      rights: ['read'],
    });
    await tab.follow('People');
    await tab.gone('Has not joined');
    await tab.choose('More for Ana', 'Hand over control…');
    await tab.press('Make the offer');
    await tab.see('Control is on offer to Ana');
    await tab.expectAccessible();

    const hers = await openTab(holdall, { cookie: ana.cookie });
    await hers.page.goto('/app/me/memory');
    await hers.page.waitForURL('**/app/design-team');
    for (const section of ['Assistants', 'Access log', 'Profile', 'Your data', 'Home']) {
      await hers.follow(section);
      await hers.page.locator('main:has(h1):not(:has(.skeleton))').waitFor();
    }
    await hers.press('Take control');
    await hers.see('You now control');
    await hers.follow('People');
    await hers.choose('More for Owner', 'Remove…');
    await hers.press('Remove');
    await hers.see('Has left');
    await tab.page.reload();
    await tab.see('Personal memory');
  });

  test('everything is exported, and a name is erased after a dry run', async () => {
    const { api, tab } = await startDashboard();
    await api('POST /pages', { body: 'Noor likes figs.', frontmatter: { title: 'Figs' } });
    await tab.page.goto('/app/me/data');
    await tab.press('Export everything');
    await tab.press('Make the export');
    expect(String(await tab.download(() => tab.follow('Download')))).toMatch(/^PK/);

    await tab.press('Erase a name or phrase');
    await tab.fill('Name or phrase', 'Noor');
    await tab.press('See what would go');
    await tab.see('This would be erased');
    await tab.fill('Name or phrase', 'noor');
    await tab.gone('Erase for good');
    await tab.press('See what would go');
    await tab.see('This would be erased');
    expect((await api('GET /pages')).total).toBe(1);
    await tab.press('Erase for good');
    await tab.see('Nothing is left');
    await tab.expectAccessible();
    expect((await api('GET /pages')).total).toBe(0);
  });

  test('on a phone, a lapsed sign-in loses no typing, and the account is within reach', async () => {
    const { holdall, api, tab } = await startDashboard({ viewport: { width: 360, height: 740 } });
    const { page } = tab;
    await page.goto('/app/me/memory');
    await tab.press('New page');
    await tab.fill('Title', 'Half a thought');
    await page.context().clearCookies();
    tab.expectStatus('401');
    await tab.press('Save');
    await tab.see('You are signed out');
    const opened = page.context().waitForEvent('page');
    await page.getByRole('link', { name: 'Sign in' }).click();
    await signIn(await opened);
    // A headless browser keeps every tab visible.
    await page.evaluate(() => dispatchEvent(new Event('visibilitychange')));
    await tab.gone('You are signed out');
    await tab.press('Save');
    await tab.see('Saved.');
    expect((await api('GET /pages')).total).toBe(1);
    await tab.expectAccessible();

    await tab.press('More');
    await tab.follow('Account');
    await tab.pick('Dark');
    await tab.expectAccessible();
    await tab.follow('Manage');
    await tab.see('Sign out everywhere');

    await createContext(
      holdall.host,
      { handle: 'vault' },
      { passphrase: 'five more quite plain words', recovery_key: newRecoveryKey() },
    );
    await page.goto('/app/vault/memory');
    await tab.follow('Unlock it');
    await page.locator('input[type=password]').fill('five more quite plain words');
    await page.keyboard.press('Enter');
    await tab.see('Nothing is remembered yet');
    await page.goto('/app/me/account');
    await tab.press('Sign out');
    await tab.find('heading', 'Sign in').waitFor();
  });
}
