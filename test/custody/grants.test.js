import { expect, it } from 'vitest';
import { lockContext, unlockContext } from '../../src/custody/lock.ts';
import { beginRotation, finishRotation } from '../../src/custody/rotate.ts';
import { listKeys } from '../../src/custody/slots.ts';
import { sweepContexts } from '../../src/host/retention.ts';
import { hashSecret } from '../../src/keys/random.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { DAY, MINUTE } from '../../src/pcp/time.ts';
import { approveUpdate } from '../../src/people/consent.ts';
import { editGrant } from '../../src/people/grant-changes.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { refreshTokens } from '../../src/people/oauth-tokens.ts';
import { suspendContext } from '../../src/people/operator.ts';
import { createToken, rotateToken } from '../../src/people/tokens.ts';
import { scriptAt } from '../api/client.js';
import { expectRefusal, grantsOf, newClient, startEnrolled, statusWith } from '../oauth/flow.js';
import { convert, SECRETS } from '../support/custody.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { connectOverHttp } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { keysOpenedBy, lingers } from './thief.js';

const NOTE = { path: 'tea', body: 'Likes oolong', frontmatter: { title: 'Tea' } };
const WITHOUT_HEALTH = ['content', 'digest'];

async function bodyWith({ url }, token) {
  return (await (await connectOverHttp(url, token)).call('memory_read', { path: 'tea' })).body;
}

onEachDatabase('grants under user custody', (database) => {
  async function start(open = startHoldall) {
    const holdall = await open({ database });
    await convert(holdall);
    await holdall.asOwner(writePage, NOTE);
    return holdall;
  }

  async function startWithClient() {
    const holdall = await start(startEnrolled);
    const client = await newClient(holdall);
    const page = await client.ask();
    expect([page.text.includes('Unlock me'), page.text.includes('Allow')]).toEqual([true, false]);
    const unlocked = await holdall.owner.post('/c/me/unlock', { secret: SECRETS.recovery_key });
    expect(unlocked.status).toBe(303);
    return { holdall, client };
  }

  it('a revoked token opens nothing, and its copy is gone from the stored bytes', async () => {
    const holdall = await start();
    const { place } = holdall;
    const { token, grant } = await holdall.asOwner(createToken, { name: 'one' });
    expect(await bodyWith(holdall, token)).toBe('Likes oolong');
    expect(await keysOpenedBy(place, token)).toEqual(WITHOUT_HEALTH);
    const [{ wrapped }] = await queryDirectly(
      place,
      "SELECT wrapped FROM key_slots WHERE kind = 'grant'",
    );
    expect([await lingers(place, [wrapped]), await lingers(place, [token])]).toEqual([true, false]);

    await holdall.asOwner(revokeGrant, { id: grant.id });

    expect([await keysOpenedBy(place, token), await lingers(place, [wrapped])]).toEqual([
      [],
      false,
    ]);
  });

  it('a token loses its copy when it is replaced, expires or lies idle', async () => {
    const holdall = await start();
    const { place, clock, host } = holdall;
    const idle = await holdall.asOwner(createToken, { name: 'idle' });
    const dated = await holdall.asOwner(createToken, { name: 'dated', lifetime_ms: DAY });
    const long = await holdall.asOwner(createToken, { name: 'long', lifetime_ms: 365 * DAY });
    const { token } = await holdall.asOwner(rotateToken, { id: idle.grant.id });
    expect([await bodyWith(holdall, token), await keysOpenedBy(place, idle.token)]).toEqual([
      'Likes oolong',
      [],
    ]);

    for (const [days, ended] of [
      [2, dated.token],
      [90, token],
    ]) {
      expect(await keysOpenedBy(place, ended)).toEqual(WITHOUT_HEALTH);
      clock.advance(days * DAY);
      await sweepContexts(host);
      expect(await keysOpenedBy(place, ended)).toEqual([]);
    }
    expect(await keysOpenedBy(place, long.token)).toEqual([]);
  });

  it("a suspended context's expired copies are swept too, and leave the stored bytes", async () => {
    const holdall = await startHoldall({ database });
    const { place, clock, host } = holdall;
    const team = await addContext(holdall, { custody: 'user' });
    const token = await team.newToken(undefined, { lifetime_ms: DAY });
    const [{ wrapped }] = await queryDirectly(
      place,
      "SELECT wrapped FROM key_slots WHERE kind = 'grant'",
    );
    await suspendContext(host, 'team');
    clock.advance(2 * DAY);
    await sweepContexts(host);
    expect([await keysOpenedBy(place, token), await lingers(place, [wrapped])]).toEqual([
      [],
      false,
    ]);
  });

  it('a refresh that a new health scope overtakes spends nothing, and gets the key next time', async () => {
    const { holdall, client } = await startWithClient();
    const { gate, runner } = holdall.host;
    const first = await client.connect();
    const [{ id }] = await grantsOf(holdall);
    const early = await gate.unlock(await gate.byGrant(id, 'management'), first.refresh_token);
    await holdall.asOwner(editGrant, { id, add: ['profile.health:read'] });

    const input = { credential_hash: hashSecret(first.refresh_token), asked_scopes: [] };
    await expect(runner.run(early, refreshTokens, input)).rejects.toMatchObject({ code: 'locked' });
    const { body } = await client.refresh(first);
    expect(await keysOpenedBy(holdall.place, body.access_token)).toContain('health');
  });

  it('the health key follows the health scopes', async () => {
    const holdall = await start();
    const { token, grant } = await holdall.asOwner(createToken, { name: 'one' });
    const change = { id: grant.id, add: ['profile.health:read'] };
    await holdall.asOwner(editGrant, change);
    expect(await keysOpenedBy(holdall.place, token)).toEqual([...WITHOUT_HEALTH, 'health']);
    await holdall.asOwner(editGrant, { id: grant.id, remove: change.add });
    await holdall.asOwner(beginRotation);
    expect(await keysOpenedBy(holdall.place, token)).toEqual(WITHOUT_HEALTH);
  });

  it('a health key that is given up at the consent screen leaves the stored bytes', async () => {
    const { holdall, client } = await startWithClient();
    const { body } = await client.redeem(await client.code());
    const [{ id, client: app }] = await grantsOf(holdall);
    await holdall.asOwner(editGrant, { id, add: ['profile.health:read'] });
    const query = "SELECT wrapped FROM key_slots WHERE kind = 'grant' AND has_health = 1";
    const copies = (await queryDirectly(holdall.place, query)).map(({ wrapped }) => wrapped);
    expect(await lingers(holdall.place, copies)).toBe(true);

    const limits = { toolset: 'pcp', refreshGrace: false, partitions: null, needsReview: false };
    await holdall.asOwner(approveUpdate, {
      grant_id: id,
      client: app,
      terms: { scopes: ['memory:read'], ...limits },
      requested: [],
      redirect_uri: 'https://assistant.example/callback',
      code_challenge: 'unused',
    });

    expect(await keysOpenedBy(holdall.place, body.access_token)).toEqual(WITHOUT_HEALTH);
    expect(await lingers(holdall.place, copies)).toBe(false);
  });

  it('the consent screen says what allowing and disconnecting do to the keys', async () => {
    const { client } = await startWithClient();
    expect((await client.ask()).text).toMatch(/gives this app a key.*decrypt.*ends that for good/s);
  });

  it('the keys pass from consent to a code and on through refreshes, across a rotation', async () => {
    const { holdall, client } = await startWithClient();
    const code = await client.code();
    const { body: first } = await client.redeem(code);
    await holdall.asOwner(beginRotation);
    await holdall.asOwner(finishRotation);
    const { body: second } = await client.refresh(first);

    for (const { access_token } of [first, second]) {
      expect(await bodyWith(holdall, access_token)).toBe('Likes oolong');
    }
    for (const spent of [code, first.refresh_token]) {
      expect(await keysOpenedBy(holdall.place, spent)).toEqual([]);
    }
    expectRefusal(await client.refresh(first), 'invalid_grant');
    expect(await keysOpenedBy(holdall.place, second.refresh_token)).toEqual([]);
  });

  it('parallel refreshes under the grace all get the keys, until it ends', async () => {
    const { holdall, client } = await startWithClient();
    const first = await client.connect();
    const [{ id }] = await grantsOf(holdall);
    await holdall.asOwner(editGrant, { id, refresh_grace: true });

    const answers = await Promise.all([1, 2, 3].map(() => client.refresh(first)));
    for (const { body } of answers) {
      expect(await bodyWith(holdall, body.access_token)).toBe('Likes oolong');
    }
    holdall.clock.advance(16 * MINUTE);
    await sweepContexts(holdall.host);
    expect(await keysOpenedBy(holdall.place, first.refresh_token)).toEqual([]);
  });

  it('a lock stops content for every grant and browser, and leaves metadata', async () => {
    const { holdall, client } = await startWithClient();
    const assistant = await holdall.connect(EVERY_SCOPE);
    const script = await scriptAt(holdall);
    const tokens = await client.connect();
    await holdall.asOwner(lockContext);

    for (const tool of ['memory_list', 'profile_get']) {
      expect((await assistant.fail(tool)).code).toBe('locked');
    }
    expect((await assistant.call('context_brief')).omitted).toEqual(['profile.core', 'memory']);
    expect((await assistant.call('audit_list', { limit: 1 })).next_cursor).toBeDefined();
    expect([
      await script.status('GET /pages'),
      await script.status('POST /keys/unlock', {}),
    ]).toEqual([423, 423]);
    expect((await client.ask()).text).toContain('Unlock me');
    const { body: refreshed } = await client.refresh(tokens);

    await holdall.asOwner(unlockContext);
    expect(await bodyWith(holdall, refreshed.access_token)).toBe('Likes oolong');
    expect((await script.ok('GET /pages')).pages).toHaveLength(1);
  });

  it('nobody who has not unlocked can make a token, and one without a copy gets 401', async () => {
    const holdall = await start();
    const { host } = holdall;
    const operator = await host.gate.asOperator(await host.store.host.contexts.byHandle('me'));
    await expect(host.runner.run(operator, createToken, { name: 'one' })).rejects.toMatchObject({
      code: 'locked',
    });
    const token = await holdall.newToken(undefined, 'Notes');
    const { slots } = await host.runner.run(operator, listKeys, {});
    expect(slots.map(({ kind, client }) => client ?? kind).sort()).toEqual([
      'Notes',
      'passphrase',
      'recovery',
    ]);

    await queryDirectly(holdall.place, "DELETE FROM key_slots WHERE kind = 'grant'");
    expect(await statusWith(holdall.url, token)).toBe(401);
  });
});
