import { createRemoteJWKSet, customFetch, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { SECOND } from '../../pcp/time.ts';
import { subjectSchema } from '../../people/provider/links.ts';
import type { Provider } from '../../store/host/providers.ts';
import { OAuthError } from '../errors.ts';
import { ASSERTION_ALGORITHMS } from '../metadata.ts';
import { CLOCK_SKEW, LONGEST_LIFETIME, lastsTooLong } from '../single-use.ts';
import { providerFetch } from './fetch.ts';

const TYPE = 'oauth-id-jag+jwt';

const claimsSchema = z.object({
  sub: subjectSchema,
  aud: z.union([z.string(), z.tuple([z.string()]).transform(([only]) => only)]),
  client_id: z.string(),
  jti: z.string().min(1),
  exp: z.number(),
  scope: z.string().optional(),
  /** We check no proof of possession, so one that is bound to a key must not pass as a bearer's. */
  cnf: z.never().optional(),
});

export type Claims = z.infer<typeof claimsSchema>;

/** By the provider's id. Each set fetches again when it is stale or meets an unknown key. */
const keySets = new LRUCache<string, JWTVerifyGetKey>({ max: 500 });

export function refused(reason: string): OAuthError {
  return new OAuthError('invalid_grant', `The assertion is refused: ${reason}.`);
}

/** The same words whether or not the context has a provider or a policy. */
export function untrusted(): OAuthError {
  return refused('no provider whose assertions this context takes has signed it');
}

/** Checks an ID-JAG's signature, type, issuer, times and the shape of its claims. */
export async function verifyAssertion(
  jwt: string,
  provider: Provider,
  now: number,
): Promise<Claims> {
  const { payload } = await jwtVerify(jwt, keysOf(provider), {
    typ: TYPE,
    algorithms: ASSERTION_ALGORITHMS,
    issuer: provider.metadata.issuer,
    requiredClaims: ['iat', 'exp'],
    maxTokenAge: LONGEST_LIFETIME / SECOND,
    currentDate: new Date(now),
    clockTolerance: CLOCK_SKEW / SECOND,
  }).catch((error) => {
    throw toRefusal(error);
  });
  const { data: claims, error } = claimsSchema.safeParse(payload);
  if (!claims) {
    throw faultyClaim(String(error.issues[0]?.path[0]));
  }
  if (lastsTooLong(claims.exp, now)) {
    throw refused('it must expire within an hour');
  }
  return claims;
}

export function faultyClaim(name: string): OAuthError {
  return refused(`its ${name} is missing or does not hold`);
}

function keysOf({ id, metadata, isPrivate }: Provider): JWTVerifyGetKey {
  const fetchKeys = providerFetch({ issuer: metadata.issuer, isPrivate });
  const keys =
    keySets.get(id) ??
    createRemoteJWKSet(new URL(metadata.jwks_uri), {
      async [customFetch](url, init) {
        const response = await fetchKeys(url, init).catch(() => undefined);
        if (response?.status !== 200) {
          throw new OAuthError('temporarily_unavailable', "The provider's keys cannot be fetched.");
        }
        return response;
      },
    });
  keySets.set(id, keys);
  return keys;
}

function toRefusal(error: unknown): OAuthError {
  if (error instanceof errors.JWTClaimValidationFailed || error instanceof errors.JWTExpired) {
    return faultyClaim(error.claim);
  }
  return error instanceof OAuthError ? error : untrusted();
}
