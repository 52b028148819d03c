import type { Host } from '../../host/host.ts';
import { objectIdSchema } from '../../pcp/names.ts';
import type { OAuthClient } from '../../store/host/oauth-clients.ts';
import { OAuthError } from '../errors.ts';

export async function findClient(host: Host, id: string): Promise<OAuthClient> {
  const isWellFormed = objectIdSchema.safeParse(id).success;
  const client = isWellFormed && (await host.store.host.oauthClients.byId(id));
  if (!client) {
    throw new OAuthError('invalid_client', 'No client has this client_id. Register again.');
  }
  return client;
}
