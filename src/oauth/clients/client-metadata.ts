import { z } from 'zod';
import { isFetchable } from '../../remote/fetch-json.ts';
import type { ClientKeys, KeySet } from '../../store/host/oauth-clients.ts';
import { OAuthError } from '../errors.ts';
import { AUTH_METHODS, type AuthMethod, GRANT_TYPES } from '../metadata.ts';
import { isAllowedRedirect } from './redirect-uri.ts';

const MAX_REDIRECT_URIS = 20;
const MAX_NAME_LENGTH = 100;
const MAX_KEYS = 10;

/** What a client says about itself (RFC 7591 §2), in a registration or in its own document. */
export interface ClientMetadata {
  name: string;
  redirectUris: string[];
  authMethod: AuthMethod;
  grantTypes: string[];
  keys: ClientKeys | null;
}

export const redirectUrisSchema = z
  .array(
    z
      .string()
      .refine(
        isAllowedRedirect,
        "must be https, http on a loopback address or an app's own scheme",
      ),
  )
  .min(1)
  .max(MAX_REDIRECT_URIS);

export const keySetSchema: z.ZodType<KeySet> = z.object({
  keys: z
    .array(
      z
        .looseObject({ kty: z.string() })
        .refine((key) => !('d' in key || 'k' in key), 'must be a public key'),
    )
    .min(1)
    .max(MAX_KEYS),
});

export const keysSchema: z.ZodType<ClientKeys> = z.union([
  z.strictObject({ jwks: keySetSchema }),
  z.strictObject({
    jwks_uri: z
      .string()
      .max(2000)
      .refine((uri) => URL.canParse(uri) && isFetchable(new URL(uri)), 'must be an https URL'),
  }),
]);

/** Members that we have no use for are ignored. */
export function readClientMetadata(metadata: Record<string, unknown>): ClientMetadata {
  const redirectUris = checkRedirectUris(metadata.redirect_uris);
  const authMethod = checkAuthMethod(metadata.token_endpoint_auth_method);
  const grantTypes = checkGrantTypes(metadata.grant_types);
  const keys = authMethod === 'private_key_jwt' ? checkKeys(metadata) : null;
  return { name: displayName(metadata.client_name), redirectUris, authMethod, grantTypes, keys };
}

export function readKeys({ jwks, jwks_uri }: Record<string, unknown>): ClientKeys | null {
  const given = Object.entries({ jwks, jwks_uri }).filter(([, value]) => value);
  return keysSchema.safeParse(Object.fromEntries(given)).data ?? null;
}

function checkKeys(metadata: Record<string, unknown>): ClientKeys {
  const keys = readKeys(metadata);
  if (!keys) {
    throw new OAuthError(
      'invalid_client_metadata',
      `private_key_jwt needs either jwks, with 1 to ${MAX_KEYS} public keys, or an https jwks_uri.`,
    );
  }
  return keys;
}

function checkRedirectUris(value: unknown): string[] {
  const { data } = redirectUrisSchema.safeParse(value);
  if (!data) {
    throw new OAuthError(
      'invalid_redirect_uri',
      `redirect_uris must list 1 to ${MAX_REDIRECT_URIS} URIs, each https, http on a loopback ` +
        "address or an app's own scheme, in ASCII and without a fragment, wildcard or user name.",
    );
  }
  return data;
}

function checkAuthMethod(value: unknown): AuthMethod {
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
