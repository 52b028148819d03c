import { SignJWT, UnsecuredJWT } from 'jose';
import { expect, test } from 'vitest';
import { addClient, listClients, removeClient } from '../../src/oauth/clients/preregistered.ts';
import { DAY } from '../../src/pcp/time.ts';
import { commandAt } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import {
  auditOf,
  CALLBACK,
  expectRefusal,
  register,
  settingsOn,
  startEnrolled,
  startWithClient,
  statusWith,
  stepsOf,
} from './flow.js';
import { JWT_BEARER, newSigner } from './signer.js';

const withKeys = (jwks) => ({ token_endpoint_auth_method: 'private_key_jwt', jwks });

test('A5: only a sound assertion, signed by the client’s own key, buys tokens', async () => {
  const [spare, signer, stranger] = [await newSigner(), await newSigner(), await newSigner()];
  const jwks = { keys: [{ kty: 'EC', crv: 'P-256' }, ...spare.jwks.keys, ...signer.jwks.keys] };
  const { holdall, client } = await startWithClient({}, withKeys(jwks));
  expect(client.client_secret).toBeUndefined();
  const code = await client.code();

  const now = Math.floor(holdall.clock() / 1000);
  const prove = (claims) => signer.prove(holdall, client, claims);
  const sound = {
    iss: client.client_id,
    sub: client.client_id,
    aud: holdall.origin,
    jti: 'a',
    exp: now + 60,
  };
  const given = (client_assertion) => ({ client_assertion_type: JWT_BEARER, client_assertion });
  const publicKeyAsSecret = Buffer.from(JSON.stringify(signer.jwks.keys[0]));
  const misses = [
    {},
    { client_secret: 'anything' },
    given('not a JWT'),
    given(new UnsecuredJWT(sound).encode()),
    given(await new SignJWT(sound).setProtectedHeader({ alg: 'HS256' }).sign(publicKeyAsSecret)),
    await stranger.prove(holdall, client),
    { ...(await prove()), client_assertion_type: 'other' },
    await prove({ aud: 'https://other.example' }),
    await prove({ aud: [holdall.origin, 'https://other.example'] }),
    await prove({ iss: 'cl_other' }),
    await prove({ sub: 'cl_other' }),
    await prove({ exp: now - 120 }),
    await prove({ exp: now + 7200 }),
    await prove({ exp: undefined }),
    await prove({ jti: undefined }),
  ];
  for (const fields of misses) {
    expectRefusal(await client.redeem(code, fields), 'invalid_client', 401);
  }

  const { body } = await client.redeem(code, { ...(await prove()), client_id: undefined });
  expect((await client.refresh(body, await prove({ aud: holdall.origin }))).status).toBe(200);
});

test('a registration for private_key_jwt needs public keys, given in one way', async () => {
  const holdall = await startHoldall();
  const { jwks } = await newSigner();
  const faulty = [
    withKeys(undefined),
    withKeys({ keys: [{ ...jwks.keys[0], d: 'private' }] }),
    withKeys({ keys: [{ kty: 'oct', k: 'shared' }] }),
    { ...withKeys(jwks), jwks_uri: 'https://localhost/keys' },
    { ...withKeys(undefined), jwks_uri: 'http://localhost/keys' },
  ];
  for (const metadata of faulty) {
    expectRefusal(await register(holdall, metadata), 'invalid_client_metadata');
  }
});

onEachDatabase('confidential clients', (database) => {
  test('an assertion works once, on whichever host', async () => {
    const signer = await newSigner();
    const settings = { HOLDALL_URL: 'https://memory.example' };
    const first = await startHoldall({ database, settings });
    const second = await startHoldall({ place: first.place });
    const client = stepsOf(first, (await register(first, withKeys(signer.jwks))).body);
    const proof = await signer.prove(first, client, { aud: settings.HOLDALL_URL });
    const responses = await Promise.all(
      [first, second, first, second].map(({ origin }) =>
        client.send('revoke', { token: 'unknown', ...proof }, { origin }),
      ),
    );
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 401, 401, 401]);
  });

  test('a pre-registered client needs consent and its secret, and ends with its grants', async () => {
    const holdall = await startEnrolled({ database });
    const input = { name: 'Build agent', redirect_uris: [CALLBACK] };
    const client = stepsOf(holdall, await holdall.asOwner(addClient, input));
    const { client_id, client_secret } = client;
    await expect(holdall.asOwner(addClient, input)).rejects.toMatchObject({ code: 'conflict' });

    const page = await client.ask();
    expect(page.text).toContain('registered the app under this name');
    expect(page.text).not.toContain('not verified');
    const code = await client.code({ scope: 'memory:read' });
    expectRefusal(await client.redeem(code), 'invalid_client', 401);
    const { body: tokens } = await client.redeem(code, { client_secret });
    expect(await statusWith(holdall.url, tokens.access_token)).toBe(200);
    expect(settingsOn(await client.ask()).holdall_connection).toBeUndefined();
    expect(JSON.stringify(await holdall.asOwner(listClients))).not.toContain(client_secret);

    await holdall.asOwner(removeClient, { id_or_name: 'Build agent' });
    expect(await statusWith(holdall.url, tokens.access_token)).toBe(401);
    expectRefusal(await client.refresh(tokens, { client_secret }), 'invalid_client', 401);
    const entries = (await auditOf(holdall)).filter((e) => e.object_ids?.includes(client_id));
    expect(entries.map(({ action }) => action)).toEqual(['client.add', 'client.remove']);
  });
});

test('`client add` shows the secret once, and a client that waits for weeks is kept', async () => {
  const holdall = await startHoldall();
  const { ok, json, fails } = commandAt(holdall.place);
  const added = await ok('client', 'add', 'agent', '--redirect', CALLBACK);
  const [, client_id] = /^client_id +(cl_\w+)\nclient_secret +holdall_cs_[\w-]+\n$/.exec(added);
  expect(await fails('client', 'add', 'b', '--redirect', 'javascript:x')).toContain(
    'must be https',
  );

  const signer = await newSigner();
  const keyed = { name: 'keyed', redirect_uris: [CALLBACK], keys: { jwks: signer.jwks } };
  const client = stepsOf(holdall, await holdall.asOwner(addClient, keyed));
  holdall.clock.advance(30 * DAY);
  await register(holdall);
  const proof = await signer.prove(holdall, client);
  expect((await client.send('revoke', { token: 'unknown', ...proof })).status).toBe(200);
  expect((await json('client', 'list')).clients).toMatchObject([
    { client_id, authentication: 'client_secret' },
    { name: 'keyed', authentication: 'private_key_jwt' },
  ]);
});
