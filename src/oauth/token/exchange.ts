import { createHash } from 'node:crypto';
import type { Caller } from '../../access/caller.ts';
import { hashSecret } from '../../keys/random.ts';
import { PcpError } from '../../pcp/errors.ts';
import { isScope, splitScopes } from '../../pcp/scopes.ts';
import { withoutStrandedQualifiers } from '../../people/consent.ts';
import {
  type Exchange,
  redeemCode,
  refreshTokens,
  type Tokens,
} from '../../people/oauth-tokens.ts';
import type { Access } from '../../people/provider/managed-grants.ts';
import type { Credential } from '../../store/host/oauth-credentials.ts';
import { OAuthError } from '../errors.ts';
import { GRANT_TYPES, JWT_BEARER_GRANT } from '../metadata.ts';
import { exchangeAssertion } from '../provider/exchange-assertion.ts';
import { contextNamedBy, invalidTarget } from '../resource.ts';
import type { ClientRequest } from './client-request.ts';
import { revokeAfterReplay } from './revoke.ts';

/** The token endpoint. */
export function exchange(request: ClientRequest): Promise<Tokens | Access> {
  switch (request.parameters.required('grant_type')) {
    case 'authorization_code':
      return exchangeCode(request);
    case 'refresh_token':
      return exchangeRefreshToken(request);
    case JWT_BEARER_GRANT:
      return exchangeAssertion(request);
    default:
      throw new OAuthError('unsupported_grant_type', `Use ${GRANT_TYPES.join(' or ')}.`);
  }
}

// In both, spending comes last: a request that fails a check neither uses up nor revokes anything.

async function exchangeCode(request: ClientRequest): Promise<Tokens> {
  const code = await findCredential(request, 'code', 'code');
  const caller = await admitGrant(request, code, 'code');
  checkVerifier(request, code);
  checkRedirectUri(request, code);
  await checkResource(request, caller);
  return spend(request, caller, redeemCode, code);
}

async function exchangeRefreshToken(request: ClientRequest): Promise<Tokens> {
  const token = await findCredential(request, 'refresh', 'refresh_token');
  const caller = await admitGrant(request, token, 'refresh_token');
  await checkResource(request, caller);
  const scopes = narrowScopes(request, caller, token);
  return spend(request, caller, refreshTokens, token, scopes);
}

function noLongerValid(): OAuthError {
  return new OAuthError(
    'invalid_grant',
    "The code or refresh token is unknown, used, expired, revoked or another client's. " +
      'Authorize again.',
  );
}

async function findCredential(
  { host, parameters }: ClientRequest,
  kind: Credential['kind'],
  parameter: string,
): Promise<Credential> {
  const hash = hashSecret(parameters.required(parameter));
  const credential = await host.store.host.oauthCredentials.byHash(hash, host.clock());
  if (credential?.kind !== kind) {
    throw noLongerValid();
  }
  return credential;
}

async function admitGrant(
  { host, client, parameters }: ClientRequest,
  { grantId }: Credential,
  parameter: string,
): Promise<Caller> {
  const caller = await host.gate.byGrant(grantId, 'management');
  if (caller?.grant?.clientId !== client.id) {
    throw noLongerValid();
  }
  // Under `user` custody the keys pass from this credential to the next.
  return (await host.gate.unlock(caller, parameters.required(parameter))) ?? caller;
}

/** RFC 7636 §4.6. */
function checkVerifier({ parameters }: ClientRequest, code: Credential): void {
  const verifier = parameters.required('code_verifier');
  if (!/^[\w.~-]{43,128}$/.test(verifier)) {
    throw new OAuthError('invalid_grant', 'code_verifier must be 43 to 128 of A-Z a-z 0-9 - . _ ~');
  }
  if (createHash('sha256').update(verifier).digest('base64url') !== code.codeChallenge) {
    throw new OAuthError('invalid_grant', 'code_verifier does not match the code_challenge.');
  }
}

/** OAuth 2.1 lets a client leave it out, as PKCE does its job. */
function checkRedirectUri({ parameters }: ClientRequest, code: Credential): void {
  const uri = parameters.optional('redirect_uri');
  if (uri !== undefined && uri !== code.redirectUri) {
    throw new OAuthError('invalid_grant', 'redirect_uri differs from the one that got the code.');
  }
}

/** Without a resource, the grant's own context is meant. */
async function checkResource(request: ClientRequest, caller: Caller): Promise<void> {
  const { host, origin, parameters } = request;
  const context = await contextNamedBy(host, origin, parameters.all('resource'));
  if (context && context.id !== caller.context.id) {
    throw invalidTarget(origin);
  }
}

/**
 * `scope` bounds the token (PCP AUTH-32). But clients repeat what they first asked for, and exactly
 * that is no wish to narrow: scopes that the person added stay.
 */
function narrowScopes(
  { parameters }: ClientRequest,
  { grant }: Caller,
  { askedScopes }: Credential,
): string[] | undefined {
  const asked = splitScopes(parameters.optional('scope') ?? '').filter(isScope);
  const isGranted = (scope: string) => grant?.scopes.includes(scope);
  const isRepeat =
    asked.length === askedScopes.length && asked.every((scope) => askedScopes.includes(scope));
  if (asked.length === 0 || isRepeat) {
    return undefined;
  }
  const scopes = withoutStrandedQualifiers(asked.filter(isGranted));
  if (scopes.length === 0) {
    throw new OAuthError('invalid_scope', 'A refresh cannot add scopes. Authorize again for more.');
  }
  return scopes;
}

/** Only a proven replay revokes. Any other failure leaves the credential good for another try. */
async function spend(
  { host }: ClientRequest,
  caller: Caller,
  operation: Exchange,
  credential: Credential,
  scopes?: string[],
): Promise<Tokens> {
  try {
    const { hash: credential_hash, askedScopes: asked_scopes } = credential;
    return await host.runner.run(caller, operation, { credential_hash, asked_scopes, scopes });
  } catch (error) {
    const code = error instanceof PcpError ? error.code : undefined;
    if (code === 'conflict') {
      await revokeAfterReplay(host, caller);
    }
    if (code === 'locked' && !caller.keys.lockedBecause) {
      throw new OAuthError('temporarily_unavailable', 'The keys are being rotated. Try again.');
    }
    throw code === 'conflict' || code === 'locked' || code === 'not_found'
      ? noLongerValid()
      : error;
  }
}
