import { z } from 'zod';
import type { Host } from '../../host/host.ts';
import { hashSecret, newId, newSecret } from '../../keys/random.ts';
import { isJsonObject, withoutAbsent } from '../../pcp/json.ts';
import { SECOND } from '../../pcp/time.ts';
import { OAuthError } from '../errors.ts';
import { AUTH_METHODS, GRANT_TYPES } from '../metadata.ts';
import { isAllowedRedirect } from './redirect-uri.ts';

const MAX_REDIRECT_URIS = 20;
const MAX_NAME_LENGTH = 100;

/** Dynamic registration (RFC 7591). Members that we have no use for are ignored. */
export async function registerClient(host: Host, body: string): Promise<object> {
  const metadata = parseMetadata(body);
  const redirectUris = checkRedirectUris(metadata.redirect_uris);
  const authMethod = checkAuthMethod(metadata.token_endpoint_auth_method);
  const grantTypes = checkGrantTypes(metadata.grant_types);
  const name = displayName(metadata.client_name);

  const id = newId('cl');
  const now = host.clock();
  const secret = authMethod === 'none' ? undefined : newSecret('cs');
  const secretHash = secret ? hashSecret(secret) : null;
  await host.store.writeHost(({ oauthClients }) =>
    oauthClients.register({ id, name, redirectUris, secretHash }, now),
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

function checkRedirectUris(value: unknown): string[] {
  const uris = z.array(z.string().refine(isAllowedRedirect)).min(1).max(MAX_REDIRECT_URIS);
  const { data } = uris.safeParse(value);
  if (!data) {
    throw new OAuthError(
      'invalid_redirect_uri',
      `redirect_uris must list 1 to ${MAX_REDIRECT_URIS} URIs, each https, http on a loopback ` +
        "address or an app's own scheme, in ASCII and without a fragment, wildcard or user name.",
    );
  }
  return data;
}

function checkAuthMethod(value: unknown): string {
  const method = AUTH_METHODS.find((known) => known === (value || 'none'));
  if (!method) {
    throw new OAuthError(
      'invalid_client_metadata',
      `token_endpoint_auth_method must be one of ${AUTH_METHODS.join(', ')}.`,
    );
  }
  return method;
}

/** Keeps the types that we support: clients list every type that they could use anywhere. */
function checkGrantTypes(value: unknown): string[] {
  const asked = value ?? GRANT_TYPES;
  if (!Array.isArray(asked) || !asked.includes('authorization_code')) {
    throw new OAuthError('invalid_client_metadata', 'grant_types must list authorization_code.');
  }
  return GRANT_TYPES.filter((type) => asked.includes(type));
}

/** One short line, without the invisible characters that could disguise it or reorder a page. */
function displayName(value: unknown): string {
  const name = (typeof value === 'string' ? value : '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, MAX_NAME_LENGTH)
    .replace(/[\p{Cf}\p{Cs}]/gu, '');
  return name.trim() || 'Unnamed client';
}
