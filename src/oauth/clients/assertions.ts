import type { JWTVerifyOptions } from 'jose';
import { createLocalJWKSet, decodeJwt, errors, type JWTPayload, jwtVerify } from 'jose';
import type { Host } from '../../host/host.ts';
import { SECOND } from '../../pcp/time.ts';
import type { KeySet, OAuthClient } from '../../store/host/oauth-clients.ts';
import { OAuthError } from '../errors.ts';
import { ASSERTION_ALGORITHMS, PATHS } from '../metadata.ts';
import type { Parameters } from '../parameters.ts';
import { CACHE_TIME, type DocumentKind, RemoteDocuments } from '../remote/documents.ts';
import { CLOCK_SKEW, lastsTooLong, spendAssertion } from '../single-use.ts';
import { keySetSchema } from './client-metadata.ts';

const JWT_BEARER = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';

export interface Assertion {
  jwt: string;
  /** What it claims. Nothing is verified yet. */
  clientId: string | undefined;
}

const keySetDocument: DocumentKind<KeySet> = {
  title: 'key set',
  maxBytes: 32 * 1024,
  read(json) {
    const { data } = keySetSchema.safeParse(json);
    if (!data) {
      throw refused('jwks_uri must serve a set of public keys');
    }
    return data;
  },
};

export function readAssertion(parameters: Parameters): Assertion | undefined {
  const jwt = parameters.optional('client_assertion');
  if (jwt === undefined) {
    return undefined;
  }
  if (parameters.optional('client_assertion_type') !== JWT_BEARER) {
    throw refused(`client_assertion_type must be ${JWT_BEARER}`);
  }
  try {
    const { sub } = decodeJwt(jwt);
    return { jwt, clientId: typeof sub === 'string' ? sub : undefined };
  } catch {
    throw refused('it is no JWT');
  }
}

/** Checks `private_key_jwt` assertions (RFC 7523 §3). */
export class Assertions {
  readonly #keySets: RemoteDocuments<KeySet>;

  constructor(private readonly host: Host) {
    this.#keySets = new RemoteDocuments(host, keySetDocument);
  }

  async verify(
    client: OAuthClient,
    { jwt }: Assertion,
    origin: string,
    address: string,
  ): Promise<void> {
    const now = this.host.clock();
    const options: JWTVerifyOptions = {
      algorithms: ASSERTION_ALGORITHMS,
      issuer: client.id,
      subject: client.id,
      audience: [origin, origin + PATHS.token, origin + PATHS.revoke],
      requiredClaims: ['exp', 'jti'],
      currentDate: new Date(now),
      clockTolerance: CLOCK_SKEW / SECOND,
    };
    const claims =
      (await claimsIfSigned(jwt, await this.#keysOf(client, address), options)) ??
      // The client may have changed its keys since they were fetched.
      (await claimsIfSigned(jwt, await this.#keysOf(client, address, CACHE_TIME.least), options));
    if (!claims) {
      throw refused(`none of the client's keys signed it with ${ASSERTION_ALGORITHMS.join(', ')}`);
    }
    checkSoleAudience(claims, origin);
    await this.#spend(client, claims, now);
  }

  async #keysOf(
    { keys, wasApproved }: OAuthClient,
    address: string,
    maxAge?: number,
  ): Promise<KeySet> {
    if (!keys) {
      throw refused('this client has no keys');
    }
    return 'jwks' in keys
      ? keys.jwks
      : this.#keySets.get(keys.jwks_uri, { wasApproved, address, maxAge });
  }

  async #spend(client: OAuthClient, { jti, exp = 0 }: JWTPayload, now: number): Promise<void> {
    if (lastsTooLong(exp, now)) {
      throw refused('it must expire within an hour');
    }
    if (!(await spendAssertion(this.host, [client.id, jti], exp))) {
      throw refused('its jti was used before');
    }
  }
}

/** Tries each key alone, so that a broken one or a missing `kid` does not hide the right one. */
async function claimsIfSigned(
  jwt: string,
  { keys }: KeySet,
  options: JWTVerifyOptions,
): Promise<JWTPayload | undefined> {
  for (const key of keys) {
    try {
      return (await jwtVerify(jwt, createLocalJWKSet({ keys: [key] }), options)).payload;
    } catch (error) {
      if (error instanceof errors.JWTClaimValidationFailed || error instanceof errors.JWTExpired) {
        throw refused(`its ${error.claim} claim is missing or does not hold`);
      }
    }
  }
  return undefined;
}

/** Another server that an assertion also names could have passed it on to us. */
function checkSoleAudience({ aud }: JWTPayload, origin: string): void {
  if (![aud].flat().every((audience) => `${audience}/`.startsWith(`${origin}/`))) {
    throw refused('its aud claim must name this server alone');
  }
}

function refused(reason: string): OAuthError {
  return new OAuthError('invalid_client', `The client assertion is refused: ${reason}.`);
}
