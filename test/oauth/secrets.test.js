import { expect, test } from 'vitest';
import { hashSecret } from '../../src/keys/random.ts';
import { OWNER } from '../support/browser.js';
import { spawnServe } from '../support/command.js';
import { emptyPlace, onEachDatabase } from '../support/places.js';
import { queryDirectly, storedBytes } from '../support/stored-data.js';
import { expectRefusal, newClient, statusWith, Visitor } from './flow.js';

onEachDatabase('secrets', (database) => {
  test('no token, code, cookie, secret or password is stored or logged', async () => {
    const place = await emptyPlace(database, { HOLDALL_LOG: 'debug' });
    const server = await spawnServe(place);
    const owner = new Visitor(server.origin);
    await owner.enrol(server.enrolmentLink);
    const mistyped = 'a password typed in the wrong field';
    await new Visitor(server.origin).signIn({ name: mistyped, password: mistyped });

    const metadata = { token_endpoint_auth_method: 'client_secret_post' };
    const client = await newClient({ ...server, owner }, metadata);
    const { client_secret } = client;
    const code = await client.code();
    const { body: first } = await client.redeem(code, { client_secret });
    const { body: second } = await client.refresh(first, { client_secret });
    expect(await statusWith(server.url, second.access_token)).toBe(200);
    const stored = await storedBytes(place);

    // A failure in the middle of an exchange gives the log something to say.
    await queryDirectly(place, 'ALTER TABLE access_tokens RENAME TO gone');
    expectRefusal(await client.refresh(second, { client_secret }), 'server_error', 500);
    const { stdout, stderr } = await server.stop();
    expect(stderr).toContain('grant.refresh');
    expect(stored.includes(hashSecret(second.refresh_token))).toBe(true);
    expect(stored.includes('$argon2id$')).toBe(true);

    const printed = stdout.replace(server.enrolmentLink, '') + stderr;
    const secrets = [
      OWNER.password,
      mistyped,
      new URL(server.enrolmentLink).searchParams.get('key'),
      owner.cookie.split('=')[1],
      client_secret,
      code,
      ...[first, second].flatMap((tokens) => [tokens.access_token, tokens.refresh_token]),
    ];
    for (const secret of secrets) {
      const tail = secret.slice(-20);
      expect(stored.includes(tail), secret).toBe(false);
      expect(printed).not.toContain(tail);
    }
  });
});
