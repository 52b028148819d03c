import { StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { UnauthorizedError as UnauthorizedErrorV1 } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { LOOPBACK_CALLBACK, startEnrolled } from '../oauth/flow.js';
import { connectOver, REVISIONS } from '../support/mcp-client.js';
import { oauthProvider } from '../support/oauth.js';
import { allow, expectCompleted, writeAndSearch } from './journey.js';

/** `answer` gets the parameters of the callback once the client has asked for consent. */
async function startWith(Transport) {
  const holdall = await startEnrolled();
  const answer = {};
  const authProvider = oauthProvider({
    redirectUrl: LOOPBACK_CALLBACK,
    async visit(url) {
      answer.query = (await allow(holdall, url)).searchParams;
    },
  });
  const newTransport = () => new Transport(new URL(holdall.url), { authProvider });
  return { holdall, answer, newTransport };
}

test.each(REVISIONS)('the TypeScript SDK 2 signs in, writes and finds, in %s', async (revision) => {
  const { holdall, answer, newTransport } = await startWith(StreamableHTTPClientTransport);
  const first = newTransport();
  await expect(connectOver(first, { revision })).rejects.toThrow(UnauthorizedError);
  await first.finishAuth(answer.query);

  const { client } = await connectOver(newTransport(), { revision });
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  await expectCompleted(holdall, await writeAndSearch(client));
});

test('the TypeScript SDK 1 signs in, writes and finds', async () => {
  const { holdall, answer, newTransport } = await startWith(TransportV1);
  const newClient = () => new ClientV1({ name: 'test', version: '1' });
  const first = newTransport();
  await expect(newClient().connect(first)).rejects.toThrow(UnauthorizedErrorV1);
  await first.finishAuth(answer.query.get('code'));

  const client = newClient();
  await client.connect(newTransport());
  onTestFinished(() => client.close());
  await expectCompleted(holdall, await writeAndSearch(client));
});
