import type { Host } from '../../host/host.ts';
import { hashSecret, newId, newSecret } from '../../keys/random.ts';
import { isJsonObject, withoutAbsent } from '../../pcp/json.ts';
import { SECOND } from '../../pcp/time.ts';
import { OAuthError } from '../errors.ts';
import { readClientMetadata } from './client-metadata.ts';

/** Dynamic registration (RFC 7591). */
export async function registerClient(host: Host, body: string): Promise<object> {
  const metadata = readClientMetadata(parseMetadata(body));
  const { name, redirectUris, authMethod, grantTypes, keys } = metadata;

  const id = newId('cl');
  const now = host.clock();
  const secret = authMethod.startsWith('client_secret_') ? newSecret('cs') : undefined;
  const secretHash = secret ? hashSecret(secret) : null;
  await host.store.writeHost(({ oauthClients }) =>
    oauthClients.register({ id, name, redirectUris, secretHash, keys }, now),
  );

  // Some clients reject a reply that holds a null or a blank.
  return withoutAbsent({
    client_id: id,
    client_id_issued_at: Math.floor(now / SECOND),
    client_secret: secret,
    client_secret_expires_at: secret ? 0 : undefined,
    client_name: name,
    redirect_uris: redirectUris,
    token_endpoint_auth_method: authMethod,
    ...keys,
    grant_types: grantTypes,
    response_types: ['code'],
  });
}

function parseMetadata(body: string): Record<string, unknown> {
  try {
    const metadata: unknown = JSON.parse(body);
    if (isJsonObject(metadata)) {
      return metadata;
    }
  } catch {
    // Refused below, like any other body that is no object.
  }
  throw new OAuthError('invalid_client_metadata', 'The body must be a JSON object.');
}
