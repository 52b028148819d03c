import { expect, test, vi } from 'vitest';
import { hashSecret } from '../../src/keys/random.ts';
import { DAY, HOUR, MINUTE } from '../../src/pcp/time.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { AuditRecords } from '../../src/store/context/audit.ts';
import { enrolmentLink } from '../../src/web/enrolment-link.ts';
import { startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import {
  auditOf,
  CALLBACK,
  expectRefusal,
  grantsOf,
  newClient,
  postJson,
  startWithClient,
  statusWith,
  Visitor,
} from './flow.js';

const statuses = async (holdall) => (await grantsOf(holdall)).map((grant) => grant.status);

onEachDatabase('tokens', (database) => {
  test('a code needs its client, verifier, redirect and resource, and survives misses', async () => {
    const { holdall, client } = await startWithClient({ database });
    const other = await newClient(holdall);
    const code = await client.code();
    const misses = [
      [{ client_id: other.client_id }, 'invalid_grant'],
      [{ code_verifier: 'x'.repeat(43) }, 'invalid_grant'],
      [{ redirect_uri: `${CALLBACK}/other` }, 'invalid_grant'],
      [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
      [{ grant_type: 'refresh_token', refresh_token: code }, 'invalid_grant'],
      [{ grant_type: 'password' }, 'unsupported_grant_type'],
    ];
    for (const [fields, error] of misses) {
      expectRefusal(await client.redeem(code, fields), error);
    }
    expect(await statusWith(holdall.url, code)).toBe(401);

    const response = await client.redeem(code, { redirect_uri: CALLBACK, resource: holdall.url });
    expect(response.body).toMatchObject({ token_type: 'Bearer', expires_in: 3600 });
    expect(response.headers.get('cache-control')).toBe('no-store');
    expect(await statusWith(holdall.url, response.body.refresh_token)).toBe(401);
  });

  test('replaying a code revokes its grant, but only with the verifier', async () => {
    const { holdall, client } = await startWithClient({ database });
    const code = await client.code();
    const { body: tokens } = await client.redeem(code);
    expectRefusal(await client.redeem(code, { code_verifier: 'x'.repeat(43) }), 'invalid_grant');
    expect(await statusWith(holdall.url, tokens.access_token)).toBe(200);
    expectRefusal(await client.redeem(code), 'invalid_grant');
    expect(await statusWith(holdall.url, tokens.access_token)).toBe(401);
  });

  test('a code that is never redeemed takes its grant with it', async () => {
    const { holdall, client } = await startWithClient({ database });
    const code = await client.code();
    holdall.clock.advance(5 * MINUTE);
    expectRefusal(await client.redeem(code), 'invalid_grant');
    expect(await statuses(holdall)).toEqual(['expired']);
  });

  test('A8: refreshing, without a resource, keeps a grant until it lies idle', async () => {
    const { holdall, client } = await startWithClient({ database });
    const first = await client.connect();
    holdall.clock.advance(HOUR);
    expect(await statusWith(holdall.url, first.access_token)).toBe(401);

    let tokens = first;
    for (let round = 0; round < 2; round++) {
      holdall.clock.advance(89 * DAY);
      tokens = (await client.refresh(tokens)).body;
      expect(await statusWith(holdall.url, tokens.access_token)).toBe(200);
    }
    holdall.clock.advance(90 * DAY);
    expectRefusal(await client.refresh(tokens), 'invalid_grant');
    expect(await statuses(holdall)).toEqual(['expired']);

    const rows = holdall.host.store.host.oauthCredentials;
    expect(await rows.byHash(hashSecret(tokens.refresh_token), 0)).toBeUndefined();
    expect(await rows.grantIdOfAccessToken(hashSecret(tokens.access_token))).toBeUndefined();
  });

  test('reusing a refresh token revokes the grant, and the log tells the story', async () => {
    const { holdall, client } = await startWithClient({ database });
    const first = await client.connect();
    const { body: second } = await client.refresh(first);
    expectRefusal(await client.refresh(first), 'invalid_grant');
    expectRefusal(await client.refresh(second), 'invalid_grant');
    expect(await statusWith(holdall.url, second.access_token)).toBe(401);

    const [grant] = await grantsOf(holdall);
    const entries = (await auditOf(holdall)).filter((e) => e.object_ids?.includes(grant.id));
    expect(entries.map(({ action, outcome }) => `${action} ${outcome}`)).toEqual([
      'grant.create ok',
      'grant.redeem ok',
      'grant.refresh ok',
      'grant.refresh conflict',
      'grant.revoke_replayed ok',
    ]);
  });

  test('of simultaneous refreshes on two hosts, exactly one succeeds', async () => {
    const { holdall, client } = await startWithClient({ database });
    const origins = [holdall.origin, (await startHoldall({ place: holdall.place })).origin];
    const tokens = await client.connect();
    const responses = await Promise.all(
      [0, 1, 0, 1, 0, 1].map((index) => client.refresh(tokens, {}, { origin: origins[index] })),
    );
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 400, 400, 400, 400, 400]);
    expect(await statuses(holdall)).toEqual(['revoked']);
  });

  test('an internal error neither revokes the grant nor spends the token', async () => {
    const settings = { HOLDALL_LOG: 'silent' };
    const { client } = await startWithClient({ database, settings });
    const tokens = await client.connect();
    const append = vi.spyOn(AuditRecords.prototype, 'append').mockRejectedValueOnce(new Error());
    const failed = await client.refresh(tokens).finally(() => append.mockRestore());
    expectRefusal(failed, 'server_error', 500);
    expect((await client.refresh(tokens)).status).toBe(200);
  });

  test('scope on a refresh narrows one access token, and never widens', async () => {
    const { holdall, client } = await startWithClient({ database });
    const tokens = await client.connect({ scope: 'memory:read memory:write' });
    expectRefusal(await client.refresh(tokens, { scope: 'audit:read' }), 'invalid_scope');

    const { body: narrow } = await client.refresh(tokens, { scope: 'memory:read audit:read' });
    expect(narrow.scope).toBe('memory:read');
    for (const tool of ['memory_write', 'audit_list']) {
      expect((await postMcp(holdall.url, narrow.access_token, toolCall(tool))).status).toBe(403);
    }
    const { body: whole } = await client.refresh(narrow, { scope: 'offline_access' });
    expect(whole.scope).toBe('memory:read memory:write');
  });

  test('AUTH-32: a refresh stays within any scope but the one first asked for', async () => {
    const { client } = await startWithClient({ database });
    const ticked = ['memory:read', 'profile.core:read'];
    for (const [first, later, expected] of [
      ['memory:write', 'memory:read', 'memory:read'],
      ['memory:read', 'memory:read audit:read', 'memory:read'],
      ['memory:read', 'memory:read offline_access', 'memory:read profile.core:read'],
    ]) {
      const tokens = await client.connect({ scope: first }, ticked);
      expect((await client.refresh(tokens, { scope: later })).body.scope).toBe(expected);
    }
  });

  test('a code that comes back after its lifetime is refused, and revokes nothing', async () => {
    const { holdall, client } = await startWithClient({ database });
    const code = await client.code();
    const { body } = await client.redeem(code);
    holdall.clock.advance(6 * MINUTE);
    expectRefusal(await client.redeem(code), 'invalid_grant');
    expect(await statusWith(holdall.url, body.access_token)).toBe(200);
  });

  test('revoking either token ends that grant and no other', async () => {
    const { holdall, client } = await startWithClient({ database });
    const other = await newClient(holdall);
    const bystander = await client.connect();
    for (const kind of ['access_token', 'refresh_token']) {
      const tokens = await client.connect();
      expectRefusal(await other.send('revoke', { token: tokens[kind] }), 'invalid_grant');
      expect((await client.send('revoke', { token: tokens[kind] })).status).toBe(200);
      expect((await client.send('revoke', { token: tokens[kind] })).status).toBe(200);
      expect(await statusWith(holdall.url, tokens.access_token)).toBe(401);
      expectRefusal(await client.refresh(tokens), 'invalid_grant');
    }
    expect(await statusWith(holdall.url, bystander.access_token)).toBe(200);

    await holdall.asOwner(revokeGrant, { id: (await grantsOf(holdall))[0].id });
    expectRefusal(await client.refresh(bystander), 'invalid_grant');
  });

  test('a flow begun on one host ends on another', async () => {
    const settings = { HOLDALL_URL: 'https://memory.example' };
    const first = await startHoldall({ database, settings });
    const second = await startHoldall({ place: first.place });
    const owner = new Visitor(second.origin);
    await owner.enrol(await enrolmentLink(first.host, second.origin));

    const client = await newClient({ ...first, url: 'https://memory.example/mcp' });
    await owner.get(first.origin + client.authorizePath());
    const allow = { decision: 'allow', scope: 'memory:read' };
    const { sent } = await owner.post(client.authorizePath(), allow);
    expect(sent.iss).toBe('https://memory.example');
    expect(await statusWith(second.url, (await client.redeem(sent.code)).body.access_token)).toBe(
      200,
    );
  });
});

test('a token request that is no form, or names no client, is told so', async () => {
  const { holdall, client } = await startWithClient();
  const json = await postJson(`${holdall.origin}/oauth/token`, { body: '{}' });
  expectRefusal(json, 'invalid_request');
  expectRefusal(await client.redeem('x', { client_id: undefined }), 'invalid_client', 401);
  expectRefusal(await client.redeem('x', { client_id: 'cl_gone' }), 'invalid_client', 401);
});

test('one client over its limit gets 429, and others at its address do not', async () => {
  const { holdall, client } = await startWithClient({ settings: { HOLDALL_RATE_LIMIT: 'on' } });
  const responses = await Promise.all(Array.from({ length: 121 }, () => client.redeem('x')));
  const limited = responses.filter(({ status }) => status === 429);
  expect(limited).toHaveLength(1);
  expect(Number(limited[0].headers.get('retry-after'))).toBeGreaterThan(0);
  await (await newClient(holdall)).connect();
});
