import { expect, it } from 'vitest';
import { addConnection } from '../../src/connections/add.ts';
import { refreshTools } from '../../src/connections/approvals.ts';
import { showConnection } from '../../src/connections/list.ts';
import { removeConnection } from '../../src/connections/remove.ts';
import { beginSignIn, finishSignIn } from '../../src/connections/sign-in.ts';
import { HOUR } from '../../src/pcp/time.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { auditOf, checkboxes, grantsOf, settingsOn, startEnrolled } from '../oauth/flow.js';
import { commandAt, spawnCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { storedBytes } from '../support/stored-data.js';
import { approveAll, QUIET } from './support.js';

const id = 'home';
const SCOPES = ['conn.home:read', 'conn.home:write'];

/** The upstream's owner presses Allow. */
async function allow({ owner }, url) {
  const page = await owner.get(url);
  const scope = checkboxes(page, { ticked: true });
  return owner.post(url, { decision: 'allow', scope, ...settingsOn(page) });
}

async function begin(database) {
  const upstream = await startEnrolled();
  const holdall = await startHoldall({ database, settings: QUIET });
  await holdall.asOwner(addConnection, { id, url: upstream.url, private: true });
  expect((await holdall.asOwner(refreshTools, { id })).sign_in).toBe('needed');
  const redirect_uri = `${holdall.origin}/back`;
  const { authorization_url } = await holdall.asOwner(beginSignIn, { id, redirect_uri });
  const answer = { id, ...(await allow(upstream, authorization_url)).sent };
  return { upstream, holdall, answer };
}

const oauthGrantOf = async (upstream) =>
  (await grantsOf(upstream)).find(({ kind }) => kind === 'oauth');

onEachDatabase('A second Holdall as the upstream', (database) => {
  it('is signed in to once, refreshed once among processes, and signed out of', async () => {
    const { upstream, holdall, answer } = await begin(database);
    await expect(holdall.asOwner(finishSignIn, { ...answer, state: 'other' })).rejects.toThrow(
      /no such/,
    );
    expect((await holdall.asOwner(finishSignIn, answer)).sign_in).toBe('oauth');
    await expect(holdall.asOwner(finishSignIn, answer)).rejects.toThrow(/no such/);
    await approveAll(holdall, id);

    const second = await startHoldall({ place: holdall.place });
    const clients = [await holdall.connect(SCOPES), await second.connect(SCOPES)];
    const page = { path: 'otters', body: 'They hold hands', frontmatter: { title: 'Otters' } };
    await clients[0].call('home_memory_write', page);
    const readAtOnce = () =>
      Promise.all(
        [...clients, ...clients, ...clients].map(async ({ call }) => {
          expect((await call('home_memory_read', { path: 'otters' })).text).toContain(page.body);
        }),
      );
    // First only the upstream knows that the token has run out, and then all do.
    upstream.clock.advance(2 * HOUR);
    await readAtOnce();
    for (const { clock } of [upstream, holdall, second]) {
      clock.advance(2 * HOUR);
    }
    await readAtOnce();
    const refreshes = (await auditOf(upstream)).filter(({ action }) => /refresh/.test(action));
    expect(refreshes).toHaveLength(2);
    expect((await oauthGrantOf(upstream)).status).toBe('active');
    expect((await storedBytes(holdall.place)).includes(upstream.origin)).toBe(false);

    await holdall.asOwner(removeConnection, { id });
    expect((await oauthGrantOf(upstream)).status).toBe('revoked');
  });
});

it('refuses an answer in the name of another issuer', async () => {
  const { holdall, answer } = await begin();
  const mixedUp = { ...answer, iss: holdall.origin };
  await expect(holdall.asOwner(finishSignIn, mixedUp)).rejects.toThrow(/did not complete/);
});

it('asks for a new sign-in once the upstream has revoked it', async () => {
  const { upstream, holdall, answer } = await begin();
  await holdall.asOwner(finishSignIn, answer);
  await approveAll(holdall, id);
  await upstream.asOwner(revokeGrant, { id: (await oauthGrantOf(upstream)).id });
  const { fail } = await holdall.connect(SCOPES);
  expect((await fail('home_memory_list')).message).toContain('holdall connection login home');
  expect((await holdall.asOwner(showConnection, { id })).sign_in).toBe('needed');
});

it('signs in and approves at the command line', async () => {
  const upstream = await startEnrolled();
  const holdall = await startHoldall();
  const { place } = holdall;
  await holdall.asOwner(addConnection, { id, url: upstream.url, private: true });
  const login = spawnCommand(place, ['connection', 'login', id]);
  const [url] = await login.printed(/http\S+(?=\n)/);
  await fetch((await allow(upstream, url)).location);
  expect((await login.ended).stderr).toMatch(/Signed in.*stay off until you approve/);

  await commandAt(place).ok('connection', 'approve', id, 'memory_search', '--yes');
  const { tools } = await holdall.asOwner(showConnection, { id });
  expect(tools.filter(({ state }) => state === 'on')).toMatchObject([
    { name: 'home_memory_search', access: 'read' },
  ]);
});
