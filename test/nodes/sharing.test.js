// One node runs in this process and one in another, so that they cannot share even a module.
import { readdirSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { revokeGrant } from '../../src/people/grants.ts';
import { newAuthenticator } from '../oauth/authenticator.js';
import { grantsOf, newClient, statusWith, Visitor } from '../oauth/flow.js';
import { newSigner } from '../oauth/signer.js';
import { addOrganization, SUBJECT } from '../provider/loopback-provider.js';
import { OWNER } from '../support/browser.js';
import { startHoldall } from '../support/holdall.js';
import { connectOverHttp, postMcp, toolCall } from '../support/mcp-client.js';
import { postgresUrl } from '../support/parts.js';
import { queryDirectly } from '../support/stored-data.js';
import { PATIENTLY } from './load.js';
import { sharedSettings, spawnNode } from './nodes.js';

/** Only the `Host` of loopback reaches a node directly, and leads to this. */
const HOLDALL_URL = 'http://localhost:1';

async function twoNodes(settings) {
  const place = await sharedSettings({ HOLDALL_URL, ...settings });
  const [here, there] = await Promise.all([startHoldall({ place }), spawnNode(place)]);
  return { here, there, place };
}

/** Both clocks stand at one instant, so no limit's window ends, however slow the machine is. */
async function twoNodesOutOfTime(settings) {
  const now = Date.now();
  const NODE_OPTIONS = `--import=data:text/javascript,Date.now=()=>${now}`;
  const nodes = await twoNodes({ ...settings, NODE_OPTIONS });
  const { clock } = nodes.here;
  clock.stop();
  clock.advance(now - clock());
  return nodes;
}

/** A browser whose every request reaches the other node than its last. */
class Wanderer extends Visitor {
  constructor(nodes) {
    super();
    this.nodes = [...nodes];
  }

  get(path, init) {
    this.origin = this.nodes.reverse()[0].origin;
    return super.get(String(path).replace(HOLDALL_URL, ''), init);
  }
}

describe.skipIf(!postgresUrl)('two nodes', () => {
  it('finish the enrolment, sign-in and OAuth flow that the other began', async () => {
    const { here, there } = await twoNodes();
    expect((await new Wanderer([here, there]).enrol(there.enrolmentLink)).status).toBe(303);
    const owner = new Wanderer([here, there]);
    expect((await owner.signIn()).status).toBe(303);

    const client = await newClient({ origin: here.origin, url: `${HOLDALL_URL}/mcp`, owner });
    const code = await client.code();
    const first = (await client.redeem(code, {}, there)).body;
    expect(await statusWith(here.url, first.access_token)).toBe(200);
    const second = (await client.refresh(first, {}, here)).body;
    expect(await statusWith(there.url, second.access_token)).toBe(200);

    // Each knows what the other has spent.
    expect((await client.refresh(first, {}, there)).body.error).toBe('invalid_grant');
    expect(await statusWith(here.url, second.access_token)).toBe(401);
    expect(readdirSync(there.folder)).toEqual([]);
  });

  it('share the challenges of passkeys and providers, and spent assertions', async () => {
    const { here, there } = await twoNodes();
    const nodes = [here, there];
    const owner = new Wanderer(nodes);
    await owner.enrol(there.enrolmentLink);

    const passkey = newAuthenticator(HOLDALL_URL);
    const optionsAt = async (who, path) => JSON.parse((await who.post(`${path}/options`)).text);
    await owner.get('/account');
    const made = passkey.create(await optionsAt(owner, '/account/passkeys'));
    expect((await owner.post('/account/passkeys', { credential: made })).status).toBe(303);
    const visitor = new Wanderer(nodes);
    await visitor.get('/');
    const credential = passkey.get(await optionsAt(visitor, '/sign-in/passkey'));
    const replayer = Object.assign(new Wanderer(nodes), visitor);
    expect((await visitor.post('/sign-in/passkey', { credential })).status).toBe(303);
    expect((await replayer.post('/sign-in/passkey', { credential })).status).toBe(400);
    expect(await visitor.isSignedIn()).toBe(true);

    const acme = await addOrganization({ ...here, origin: HOLDALL_URL });
    const client = await newClient({ origin: here.origin, url: acme.url });
    const { visitor: member } = await acme.signIn(SUBJECT, {}, new Wanderer(nodes));
    expect((await member.get(client.authorizePath())).text).toContain('name="decision"');

    const { jwks, prove } = await newSigner();
    const signing = await newClient(here, { token_endpoint_auth_method: 'private_key_jwt', jwks });
    const proof = { token: 'unknown', ...(await prove(here, signing, { aud: HOLDALL_URL })) };
    const answers = await Promise.all(nodes.map((node) => signing.send('revoke', proof, node)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 401]);
  });

  it("serve each other's writes, cursors and revocations, and tell subscribers", async () => {
    const { here, there } = await twoNodes();
    const token = await here.newToken();
    const clients = [
      await connectOverHttp(here.url, token),
      await connectOverHttp(there.url, token),
    ];
    const heard = vi.fn();
    clients[1].client.setNotificationHandler('notifications/resources/list_changed', heard);
    await clients[1].client.listen({ resourcesListChanged: true });
    await clients[0].call('memory_write', { path: 'first', body: 'Written here' });
    await vi.waitUntil(() => heard.mock.calls.length > 0, PATIENTLY);

    for (let turn = 0; turn < 10; turn++) {
      const [writer, reader] = clients.reverse();
      await writer.call('memory_write', { path: 'second', body: `turn${turn}x` });
      const { results } = await reader.call('memory_search', { query: `turn${turn}x` });
      expect(results).toMatchObject([{ path: 'second' }]);
    }

    const { pages, next_cursor: cursor } = await clients[0].call('memory_list', { limit: 1 });
    const rest = await clients[1].call('memory_list', { limit: 1, cursor });
    expect([...pages, ...rest.pages].map(({ path }) => path).sort()).toEqual(['first', 'second']);

    await here.asOwner(revokeGrant, { id: (await grantsOf(here))[0].id });
    expect(await statusWith(there.url, token)).toBe(401);
  });

  it("count a grant's streams together, and not for long those of a node that has died", async () => {
    const { here, there } = await twoNodesOutOfTime();
    const token = await here.newToken();
    const [near, far] = [
      await connectOverHttp(here.url, token),
      await connectOverHttp(there.url, token),
    ];
    const listen = ({ client }) => client.listen({ toolsListChanged: true });
    const listenOften = (count, by) => Array.from({ length: count }, () => listen(by));
    const opened = async (tries) =>
      (await Promise.allSettled(tries)).filter(({ status }) => status === 'fulfilled').length;

    const first = await listen(far);
    expect(await opened([...listenOften(20, near), ...listenOften(20, far)])).toBe(31);
    await expect(listen(near)).rejects.toThrow('at most 32 subscriptions');
    await listen(await here.connect());
    await first.close();
    await expect.poll(() => listen(near), PATIENTLY).toBeDefined();

    await there.stop('SIGKILL');
    await expect(listen(near)).rejects.toThrow('at most 32 subscriptions');
    here.clock.advance(30_000);
    await listen(near);
  });

  it('keep a place while they renew it, and cannot touch one that they have lost', async () => {
    const { heldPlaces } = (await startHoldall({ place: await sharedSettings() })).host.store.host;
    const takeAt = (now) => heldPlaces.take('only', 1, now, now + 30);

    const renewed = await heldPlaces.prolong(await takeAt(0), 50);
    expect(await takeAt(49)).toBeUndefined();
    expect(await takeAt(50)).toBeDefined();

    expect(await heldPlaces.prolong(renewed, 90)).toBeUndefined();
    await heldPlaces.giveBack(renewed);
    expect(await takeAt(79)).toBeUndefined();
  });

  it('count guesses together and exactly, and calls to within a hundredth each', async () => {
    const { here, there, place } = await twoNodesOutOfTime({ HOLDALL_RATE_LIMIT: 'on' });
    const stranger = new Wanderer([here, there]);
    await stranger.enrol(there.enrolmentLink);
    stranger.cookie = '';
    await stranger.get('/');
    const guess = () => stranger.post('/sign-in', { ...OWNER, password: 'not the password' });
    const guesses = await Promise.all(Array.from({ length: 16 }, guess));
    expect(guesses.filter(({ status }) => status === 429)).toHaveLength(6);

    const [token, another] = [await here.newToken(), await here.newToken()];
    const pings = Array.from({ length: 10 }, (_, id) => ({ jsonrpc: '2.0', id, method: 'ping' }));
    const nodes = [here, there];
    let served = 0;
    while ((await postMcp(nodes.reverse()[0].url, token, pings)).status === 200) {
      served += pings.length;
    }
    expect(served).toBeGreaterThanOrEqual(2400);
    expect(served).toBeLessThanOrEqual(2400 + 2 * 24);

    // Neither a flood nor a quiet grant reaches the database.
    const counts = () => queryDirectly(place, 'SELECT key, uses FROM rate_counts ORDER BY key');
    const before = await counts();
    const refused = await postMcp(nodes[0].url, token, pings);
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '60']);
    expect((await postMcp(there.url, another, toolCall('memory_list'))).status).toBe(200);
    expect(await counts()).toEqual(before);
    expect(JSON.stringify(before)).not.toContain('127.0');

    here.clock.advance(120_000);
    expect((await postMcp(here.url, token, pings)).status).toBe(200);
    const owner = new Visitor(here.origin);
    expect((await owner.signIn()).status).toBe(303);
  });
});
