import { randomBytes } from 'node:crypto';
import {
  checkResourceAllowed,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  OAuthError,
  type OAuthTokens,
  refreshAuthorization,
  registerClient,
  startAuthorization,
} from '@modelcontextprotocol/client';
import { PcpError } from '../../pcp/errors.ts';
import { SECOND } from '../../pcp/time.ts';
import type {
  OAuthSignIn,
  PendingSignIn,
  Registration,
  RemoteSource,
} from '../../store/context/connection-shapes.ts';
import { failureOf, Unreachable } from './failures.ts';
import { type Fetch, guardedFetch, mayReach } from './fetch.ts';

const REQUEST_TIME = 10 * SECOND;
const REFUSALS = ['invalid_grant', 'invalid_client', 'unauthorized_client'];

interface SignInRequest {
  redirect_uri: string;
  scope?: string;
  client_id?: string;
  client_secret?: string;
}

function fetchOf(source: RemoteSource): Fetch {
  const fetch = guardedFetch(source);
  return (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIME) });
}

/** Finds the server's authorization server, registers there, and gives the page for the person. */
export async function authorize(
  id: string,
  source: RemoteSource,
  request: SignInRequest,
): Promise<{ url: string; attempt: Omit<PendingSignIn, 'expiresAt'> }> {
  const { redirect_uri: redirectUri, client_id, client_secret } = request;
  const fetchFn = fetchOf(source);
  try {
    const { discovery, resource, asked } = await discover(source, fetchFn);
    const { authorizationServerUrl: server, authorizationServerMetadata: metadata } = discovery;
    const scope = request.scope ?? asked;
    if (!client_id && metadata && !metadata.registration_endpoint) {
      throw new Unreachable('does not register clients; make one there, and give its client id');
    }
    const clientMetadata = {
      client_name: 'Holdall',
      redirect_uris: [redirectUri],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
      application_type: redirectUri.startsWith('https:') ? 'web' : 'native',
    };
    const client = client_id
      ? { client_id, client_secret }
      : await registerClient(server, { metadata, clientMetadata, scope, fetchFn });

    const state = randomBytes(32).toString('base64url');
    const terms = { metadata, clientInformation: client, redirectUrl: redirectUri, scope, state };
    const started = await startAuthorization(server, { ...terms, resource });
    if (!mayReach(started.authorizationUrl, source)) {
      throw new Unreachable('has its sign-in page at an address that is not public https');
    }
    const attempt = { discovery, client, resource, state, redirectUri };
    const url = started.authorizationUrl.href;
    return { url, attempt: { ...attempt, verifier: started.codeVerifier } };
  } catch (error) {
    throw failureOf(id, error, 'offers no OAuth sign-in that works; it may want a header');
  }
}

async function discover(source: RemoteSource, fetchFn: Fetch) {
  const challenge = await fetchFn(source.url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }),
  });
  await challenge.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge);
  const discovery = await discoverOAuthServerInfo(source.url, { resourceMetadataUrl, fetchFn });

  const { resource, scopes_supported } = discovery.resourceMetadata ?? {};
  // Or one server could have us fetch it a token that is good at another.
  if (
    resource &&
    !checkResourceAllowed({ requestedResource: source.url, configuredResource: resource })
  ) {
    throw new Unreachable('asks for a sign-in to some other server');
  }
  const offline = discovery.authorizationServerMetadata?.scopes_supported?.filter(
    (supported) => supported === 'offline_access',
  );
  const wanted = scope?.split(' ') ?? scopes_supported;
  const asked = wanted && [...new Set([...wanted, ...(offline ?? [])])].join(' ');
  return { discovery, resource, asked };
}

function termsOf(source: RemoteSource, { discovery, client, resource }: Registration) {
  const metadata = discovery.authorizationServerMetadata;
  return { metadata, clientInformation: client, resource, fetchFn: fetchOf(source) };
}

function signInOf(registration: Registration, tokens: OAuthTokens, now: number): OAuthSignIn {
  const { discovery, client, resource } = registration;
  const { access_token: accessToken, refresh_token: refreshToken, expires_in } = tokens;
  const expiresAt = expires_in ? now + expires_in * SECOND : undefined;
  return { discovery, client, resource, accessToken, refreshToken, expiresAt };
}

export async function redeem(
  id: string,
  source: RemoteSource,
  pending: PendingSignIn,
  { code, iss }: { code: string; iss?: string },
  now: number,
): Promise<OAuthSignIn> {
  try {
    const tokens = await exchangeAuthorization(pending.discovery.authorizationServerUrl, {
      ...termsOf(source, pending),
      authorizationCode: code,
      iss,
      codeVerifier: pending.verifier,
      redirectUri: pending.redirectUri,
    });
    return signInOf(pending, tokens, now);
  } catch (error) {
    const { message } = failureOf(id, error, 'did not complete that sign-in; begin again');
    throw new PcpError('invalid_input', message);
  }
}

/** Undefined if the server has ended the sign-in. */
export async function renew(
  id: string,
  source: RemoteSource,
  before: OAuthSignIn,
  now: number,
): Promise<OAuthSignIn | undefined> {
  const terms = { ...termsOf(source, before), refreshToken: before.refreshToken ?? '' };
  try {
    const tokens = await refreshAuthorization(before.discovery.authorizationServerUrl, terms);
    return signInOf(before, tokens, now);
  } catch (error) {
    if (error instanceof OAuthError && REFUSALS.includes(error.code)) {
      return undefined;
    }
    throw failureOf(id, error, 'could not renew its sign-in just now; try again');
  }
}

/** RFC 7009, as a courtesy: our copy is gone whatever the server answers. */
export async function revoke(source: RemoteSource, signIn: OAuthSignIn): Promise<void> {
  const metadata = signIn.discovery.authorizationServerMetadata;
  if (!metadata || !('revocation_endpoint' in metadata) || !metadata.revocation_endpoint) {
    return;
  }
  const { client_id, client_secret } = signIn.client;
  const token = signIn.refreshToken ?? signIn.accessToken;
  await fetchOf(source)(String(metadata.revocation_endpoint), {
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: new URLSearchParams({ token, client_id, ...(client_secret && { client_secret }) }),
  })
    .then((answer) => answer.body?.cancel())
    .catch(() => {});
}
