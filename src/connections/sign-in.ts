import { z } from 'zod';
import { type Call, controllerInPerson, defineOperation } from '../access/operation.ts';
import { hashSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { MINUTE } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import { byIdSchema, requireConnection, reread } from './lookup.ts';
import { connectionViewSchema, viewConnection } from './views.ts';

export const SIGN_IN_TIME = 15 * MINUTE;

const wordSchema = z.string().min(1).max(4000);

/** Whoever begins also receives the browser at `redirect_uri`, and passes on what it brings. */
export const beginSignIn = defineOperation({
  action: 'connection.sign_in.begin',
  input: byIdSchema.extend({
    redirect_uri: z.url({ protocol: /^https?$/ }).max(2000),
    scope: wordSchema.optional().describe("The upstream's scopes; by default, those it asks for"),
    client_id: wordSchema.optional().describe('Where the upstream does not register clients'),
    client_secret: wordSchema.optional(),
  }),
  output: z.object({ authorization_url: z.string() }),
  admit: controllerInPerson,
  categories: [],
  async run(call, { id, ...request }) {
    const { connection, source } = await requireRemote(call, id);
    const { authorize } = await import('./upstream/oauth.ts');
    const { url, attempt } = await authorize(id, source, request);
    return call.commit(async (records) => {
      await reread(records, connection);
      await records.connections.saveCredentials(id, {
        ...(await records.connections.credentials(id)),
        pending: { ...attempt, expiresAt: call.now + SIGN_IN_TIME },
      });
      return { authorization_url: url };
    });
  },
});

export const finishSignIn = defineOperation({
  action: 'connection.sign_in.finish',
  input: byIdSchema.extend({ code: wordSchema, state: wordSchema, iss: wordSchema.optional() }),
  output: connectionViewSchema,
  admit: controllerInPerson,
  categories: [],
  async run(call, { id, state, ...answer }) {
    const { connection: before, source } = await requireRemote(call, id);
    // Taken before it is used: a code that is redeemed twice ends the grant that it made.
    const pending = await call.step(async ({ connections }) => {
      const { pending, ...credentials } = await connections.credentials(id);
      const isOurs = pending && hashSecret(pending.state) === hashSecret(state);
      if (!isOurs || pending.expiresAt <= call.now) {
        throw new PcpError('not_found', 'no such sign-in is under way; begin again');
      }
      await connections.saveCredentials(id, credentials);
      return pending;
    });

    const { redeem } = await import('./upstream/oauth.ts');
    const oauth = await redeem(id, source, pending, answer, call.now);
    return call.commit(async (records) => {
      const connection = { ...(await reread(records, before)), signIn: 'oauth' as const };
      const { headers } = await records.connections.credentials(id);
      await records.connections.saveCredentials(id, { headers, oauth });
      await records.connections.save(connection);
      return viewConnection(connection);
    });
  },
});

async function requireRemote(call: Call, id: string) {
  const connection = await requireConnection(call, id);
  const { source } = connection;
  if (source.type !== 'remote') {
    throw invalidInput([`${id} is a ${source.type}, and only a URL has a sign-in`]);
  }
  return { connection, source };
}
