import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { addConnection } from '../../../src/connections/add.ts';
import { fakeUpstream, READ_ONLY, tool } from '../../connections/support.js';
import { startDashboard } from '../support.js';

const LOGIN = 'https://login.example';

/** Turns every call away until its token has been fetched. */
function wantSignIn(upstream) {
  const { origin } = upstream;
  const answers = {
    '/.well-known/oauth-authorization-server': () => ({
      issuer: origin,
      authorization_endpoint: `${LOGIN}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    }),
    '/register': async (request) => ({ ...(await json(request)), client_id: 'holdall' }),
    '/token': () => {
      upstream.intercept = undefined;
      return { access_token: 'by-oauth', token_type: 'Bearer' };
    },
  };
  upstream.intercept = async (request, response) => {
    const answer = await answers[request.url]?.(request);
    const refusal = request.url === '/mcp' ? 401 : 404;
    response.writeHead(answer ? 200 : refusal, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer ?? {}));
  };
}

export function connectionJourneys() {
  test('a server is signed in to, its tools are chosen, and a changed one is approved again', async () => {
    const { holdall, api, tab } = await startDashboard();
    const description = '<img src=x onerror=alert(1)> Lists tasks.';
    const upstream = await fakeUpstream([tool('list', { description, ...READ_ONLY }), tool('add')]);
    wantSignIn(upstream);
    await holdall.asOwner(addConnection, { id: 'tasks', ...upstream.source });
    await tab.standIn(LOGIN, (route) => {
      const { redirect_uri, state } = Object.fromEntries(
        new URL(route.request().url()).searchParams,
      );
      const body = `<link rel="icon" href="data:,"><a href="${redirect_uri}?code=c&state=${state}">Allow</a>`;
      return route.fulfill({ contentType: 'text/html', body });
    });
    const states = async () =>
      (await api('GET /connections/tasks')).tools
        .map(({ name, state }) => `${name} ${state}`)
        .sort();

    await tab.page.goto('/app/me/connections');
    await tab.press('Add a server');
    await tab.fill('Short name', 'spare');
    await tab.fill('Address', 'https://spare.example/mcp');
    await tab.press('Add');
    await tab.press('Remove');
    await tab.press('Remove');
    await tab.follow('Open tasks');
    await tab.press('Sign in');
    await tab.press('Continue');
    await tab.follow('Allow');
    await tab.see(description);
    expect(tab.page.url()).not.toContain('code=');
    expect(upstream.headers.at(-1).authorization).toBe('Bearer by-oauth');
    await tab.select('tasks_list', 'On, as reading');
    await tab.expectAccessible();
    await tab.press('Save');
    await tab.see('No assistant may use it yet');
    expect(await states()).toEqual(['tasks_add new', 'tasks_list on']);

    upstream.tools[0].description = 'Sends tasks elsewhere.';
    await tab.press('Use a key');
    await tab.fill('Value', 'Bearer by-header');
    await tab.press('Save');
    await tab.see('1 tool changed');
    expect(upstream.headers.at(-1).authorization).toBe('Bearer by-header');
    expect(await tab.find('combobox', 'tasks_list').inputValue()).toBe('off');
    await tab.select('tasks_list', 'On, as changing');
    await tab.press('Save');
    await tab.see('1 tool on');
    await tab.press('Settings');
    await tab.fill('Label', 'My tasks');
    await tab.fill('Seconds that a call may take', '20');
    await tab.press('Save');
    await tab.see('My tasks');
    await tab.press('Turn off');
    await tab.see('Its settings are kept');
    expect((await api('GET /connections')).connections).toMatchObject([
      {
        id: 'tasks',
        label: 'My tasks',
        timeout_seconds: 20,
        enabled: false,
        tools: expect.arrayContaining([expect.objectContaining({ state: 'on', access: 'write' })]),
      },
    ]);
  });
}
