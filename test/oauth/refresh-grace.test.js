import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/pcp/time.ts';
import { editGrant } from '../../src/people/grant-changes.ts';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import {
  expectRefusal,
  grantsOf,
  newClient,
  settingsOn,
  startEnrolled,
  startWithClient,
  statusWith,
} from './flow.js';

const CODEX = { client_name: 'Codex' };

onEachDatabase('the refresh grace', (database) => {
  test('A10: ten parallel refreshes on two hosts all work, in each of three generations', async () => {
    const { holdall, client } = await startWithClient({ database }, CODEX);
    const origins = [holdall.origin, (await startHoldall({ place: holdall.place })).origin];
    const first = await client.connect();

    let tokens = first;
    let racers;
    for (const survivor of [0, 9, 4]) {
      const responses = await Promise.all(
        Array.from({ length: 10 }, (_, i) =>
          client.refresh(tokens, {}, { origin: origins[i % 2] }),
        ),
      );
      expect(responses.map(({ status }) => status)).toEqual(Array(10).fill(200));
      racers = responses.map(({ body }) => body);
      for (const { access_token } of racers) {
        expect(await statusWith(holdall.url, access_token)).toBe(200);
      }
      tokens = racers[survivor];
    }

    holdall.clock.advance(8 * MINUTE);
    const { body: idleWindow } = await client.refresh(first);
    holdall.clock.advance(HOUR);
    for (const held of [idleWindow, ...racers]) {
      expect((await client.refresh(held)).status).toBe(200);
    }
    expect(await grantsOf(holdall)).toMatchObject([{ status: 'active', refresh_grace: true }]);
  });

  test('A10: it runs from the first use, and a later replay revokes every successor', async () => {
    const { holdall, client } = await startWithClient({ database }, CODEX);
    holdall.clock.stop();
    const first = await client.connect();
    await client.refresh(first);
    holdall.clock.advance(15 * MINUTE - 1);
    const { body: last } = await client.refresh(first);
    expect(await statusWith(holdall.url, last.access_token)).toBe(200);
    holdall.clock.advance(1);
    expectRefusal(await client.refresh(first), 'invalid_grant');
    expect(await statusWith(holdall.url, last.access_token)).toBe(401);
  });
});

test('a code gets no grace', async () => {
  const { holdall, client } = await startWithClient({}, CODEX);
  const code = await client.code();
  await client.redeem(code);
  expectRefusal(await client.redeem(code), 'invalid_grant');
  expect(await grantsOf(holdall)).toMatchObject([{ status: 'revoked', refresh_grace: true }]);
});

test('A10: the person decides on the grace, at consent or later', async () => {
  const { holdall, client } = await startWithClient({}, CODEX);
  await client.ask();
  const unticked = { decision: 'allow', scope: 'memory:read' };
  const { sent } = await holdall.owner.post(client.authorizePath(), unticked);
  const { body: tokens } = await client.redeem(sent.code);
  const [{ id, refresh_grace }] = await grantsOf(holdall);
  expect(refresh_grace).toBe(false);

  await client.refresh(tokens);
  await holdall.asOwner(editGrant, { id, refresh_grace: true });
  expect((await client.refresh(tokens)).status).toBe(200);
  await holdall.asOwner(editGrant, { id, refresh_grace: false });
  expectRefusal(await client.refresh(tokens), 'invalid_grant');
});

test('the grace and ChatGPT’s tools start chosen only for the clients that need them', async () => {
  const holdall = await startEnrolled();
  const at = (uri) => ({ redirect_uris: [uri] });
  const cases = [
    [{}, undefined, 'pcp'],
    [{ client_name: 'Claude Code (holdall)' }, 'on', 'pcp'],
    [at('https://claude.ai/api/mcp/auth_callback'), 'on', 'pcp'],
    [at('https://chatgpt.com/connector/oauth/x'), undefined, 'chatgpt'],
    [at('https://chatgpt.com.example/callback'), undefined, 'pcp'],
    [at('app://chatgpt.com/callback'), undefined, 'pcp'],
  ];
  for (const [metadata, refresh_grace, toolset] of cases) {
    const client = await newClient(holdall, metadata);
    expect(settingsOn(await client.ask())).toEqual({ refresh_grace, toolset });
    await client.connect();
    const grant = (await grantsOf(holdall)).find((g) => g.client.id === client.client_id);
    expect(grant).toMatchObject({ toolset, refresh_grace: refresh_grace === 'on' });
  }
});
