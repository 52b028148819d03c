import { expect, it } from 'vitest';
import { enrol, openBrowser } from '../support/browser.js';
import { commandAt, connectOverStdio, spawnServe } from '../support/command.js';
import { postMcp, REVISIONS, toolCall } from '../support/mcp-client.js';
import { connectWithOAuth } from '../support/oauth.js';
import { chromiumPath, modelsFolder } from '../support/parts.js';
import { emptyPlace, onEachDatabase } from '../support/places.js';

const PAGES = {
  'food/peanuts': 'Allergic to peanuts and shellfish.',
  'home/boiler': 'The boiler is serviced every October.',
  'work/standup': 'Standup moved to 9:30 on Tuesdays.',
};
const QUESTION = 'which ingredients must I avoid eating?';

onEachDatabase('two assistants sharing one memory', (database) => {
  it.skipIf(!chromiumPath || !modelsFolder)('finds by meaning what the other saved', async () => {
    const place = await emptyPlace(database, {
      HOLDALL_EMBEDDER: '',
      HOLDALL_MODELS: modelsFolder,
    });
    // The databases take turns with the revisions, so that both pass through both doors.
    const [webRevision, desktopRevision] =
      database === 'sqlite' ? REVISIONS : REVISIONS.toReversed();
    const { url, enrolmentLink } = await spawnServe(place);
    const browser = await openBrowser();
    await enrol(browser, enrolmentLink);

    const metadata = { client_name: 'Web assistant' };
    const web = await connectWithOAuth(url, browser, { metadata, revision: webRevision });
    for (const [path, body] of Object.entries(PAGES)) {
      await web.call('memory_write', { path, body });
    }

    const desktop = await connectOverStdio(place, { client: 'desktop', revision: desktopRevision });
    const { mode, results } = await desktop.call('memory_search', { query: QUESTION });
    expect(mode).toBe('hybrid');
    expect(results[0]).toMatchObject({ path: 'food/peanuts', source: { client: 'Web assistant' } });

    // No word is shared: without the model the same question finds nothing.
    const keywordsOnly = commandAt({ ...place, HOLDALL_EMBEDDER: 'none' });
    expect(await keywordsOnly.json('search', QUESTION)).toMatchObject({ results: [] });

    await keywordsOnly.ok('grants', 'revoke', 'Web assistant');
    const refused = await postMcp(url, web.saved.tokens.access_token, toolCall('memory_list'));
    expect(refused.status).toBe(401);
    expect(refused.headers.get('www-authenticate')).toContain('error="invalid_token"');
    expect((await desktop.call('memory_list')).pages).toHaveLength(3);
  });
});
