import { z } from 'zod';
import { controllerInPerson, defineOperation } from '../../access/operation.ts';
import { hashSecret, newId, newSecret } from '../../keys/random.ts';
import { PcpError } from '../../pcp/errors.ts';
import { labelSchema } from '../../pcp/names.ts';
import { toUtc } from '../../pcp/time.ts';
import { revokeGrants } from '../../people/grants.ts';
import type { RegisteredClient } from '../../store/host/oauth-clients.ts';
import { keysSchema, redirectUrisSchema } from './client-metadata.ts';

const clientViewSchema = z.object({
  client_id: z.string(),
  name: z.string(),
  redirect_uris: z.array(z.string()),
  authentication: z.enum(['none', 'client_secret', 'private_key_jwt']),
  created: z.string(),
});

function viewClient(client: RegisteredClient): z.infer<typeof clientViewSchema> {
  const proof = client.keys ? 'private_key_jwt' : 'client_secret';
  return {
    client_id: client.id,
    name: client.name,
    redirect_uris: client.redirectUris,
    authentication: client.isPublic ? 'none' : proof,
    created: toUtc(client.createdAt),
  };
}

/** Registers a client for this context (PCP §3.3 item 3). It still needs a person's consent. */
export const addClient = defineOperation({
  action: 'client.add',
  input: z
    .object({
      name: labelSchema,
      redirect_uris: redirectUrisSchema,
      /** With neither this nor `keys`, the client gets a secret, which only the answer holds. */
      public: z.boolean().default(false),
      keys: keysSchema.optional(),
    })
    .refine((input) => !(input.public && input.keys), 'a public client has no keys'),
  output: clientViewSchema.extend({ client_secret: z.string().optional() }),
  admit: controllerInPerson,
  categories: ['grant'],
  run(call, input) {
    return call.commit(async ({ oauth }) => {
      if ((await oauth.clients()).some(({ name }) => name === input.name)) {
        throw new PcpError('conflict', 'a client has that name; remove it, or pick another name');
      }
      const secret = input.public || input.keys ? undefined : newSecret('cs');
      const client = await oauth.addClient({
        id: newId('cl'),
        name: input.name,
        redirectUris: input.redirect_uris,
        secretHash: secret ? hashSecret(secret) : null,
        keys: input.keys ?? null,
      });
      call.trail.object(client.id);
      return { ...viewClient(client), client_secret: secret };
    });
  },
});

export const listClients = defineOperation({
  action: 'client.list',
  input: z.object({}),
  output: z.object({ clients: z.array(clientViewSchema) }),
  admit: controllerInPerson,
  categories: ['grant'],
  async run(call) {
    const clients = (await call.records.oauth.clients()).map(viewClient);
    call.trail.count({ returned: clients.length });
    return { clients };
  },
});

/** Its grants end with it. */
export const removeClient = defineOperation({
  action: 'client.remove',
  input: z.object({ id_or_name: labelSchema }),
  output: clientViewSchema,
  admit: controllerInPerson,
  endsKeyCopies: true,
  categories: ['grant'],
  run(call, { id_or_name }) {
    return call.commit(async (records) => {
      const clients = await records.oauth.clients();
      const client =
        clients.find(({ id }) => id === id_or_name) ??
        clients.find(({ name }) => name === id_or_name);
      if (!client) {
        throw new PcpError('not_found', 'no client that you added has that id or name');
      }
      call.trail.object(client.id);
      await revokeGrants(
        call,
        records,
        ({ kind, clientId }) => kind === 'oauth' && clientId === client.id,
      );
      await records.oauth.removeClient(client.id);
      return viewClient(client);
    });
  },
});
