import type { Settings } from '../host/settings.ts';
import { defaultScopes } from '../pcp/scopes.ts';

export const PATHS = {
  authorize: '/oauth/authorize',
  token: '/oauth/token',
  register: '/oauth/register',
  revoke: '/oauth/revoke',
} as const;

export const GRANT_TYPES = ['authorization_code', 'refresh_token'] as const;
/** Not among those that a client registers for: a context's policy says who may use it. */
export const JWT_BEARER_GRANT = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
export const AUTH_METHODS = [
  'none',
  'client_secret_post',
  'client_secret_basic',
  'private_key_jwt',
] as const;
export const ASSERTION_ALGORITHMS = ['RS256', 'PS256', 'ES256', 'ES384', 'EdDSA', 'Ed25519'];

export type AuthMethod = (typeof AUTH_METHODS)[number];

/** RFC 8414. Some clients ask for every scope listed here, so it lists the default grant. */
export function serverMetadata(
  issuer: string,
  { advertiseIss, clientDocuments }: Settings,
): object {
  return {
    issuer,
    authorization_endpoint: issuer + PATHS.authorize,
    token_endpoint: issuer + PATHS.token,
    registration_endpoint: issuer + PATHS.register,
    revocation_endpoint: issuer + PATHS.revoke,
    scopes_supported: defaultScopes('personal'),
    response_types_supported: ['code'],
    response_modes_supported: ['query'],
    grant_types_supported: [...GRANT_TYPES, JWT_BEARER_GRANT],
    authorization_grant_profiles_supported: ['urn:ietf:params:oauth:grant-profile:id-jag'],
    token_endpoint_auth_methods_supported: AUTH_METHODS,
    token_endpoint_auth_signing_alg_values_supported: ASSERTION_ALGORITHMS,
    revocation_endpoint_auth_methods_supported: AUTH_METHODS,
    revocation_endpoint_auth_signing_alg_values_supported: ASSERTION_ALGORITHMS,
    client_id_metadata_document_supported: clientDocuments,
    code_challenge_methods_supported: ['S256'],
    // `iss` is sent either way. Some clients lose it, and then demand it if it is advertised.
    authorization_response_iss_parameter_supported: advertiseIss,
  };
}
