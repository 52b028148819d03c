import type { Host } from '../../host/host.ts';
import { splitScopes } from '../../pcp/scopes.ts';
import type { Context } from '../../store/host/contexts.ts';
import type { OAuthClient } from '../../store/host/oauth-clients.ts';
import type { ClientDirectory } from '../clients/directory.ts';
import { matchesRedirect } from '../clients/redirect-uri.ts';
import { OAuthError } from '../errors.ts';
import type { Parameters } from '../parameters.ts';
import { contextNamedBy, invalidTarget } from '../resource.ts';

/** Where an answer may be sent. Until this is known, errors are shown and never redirected. */
export interface Callback {
  client: OAuthClient;
  redirectUri: string;
  state: string | undefined;
}

/** It lives in the consent page's URL and is checked at each step, so it cannot expire midway. */
export interface AuthorizationRequest extends Callback {
  codeChallenge: string;
  /** Absent where neither the request nor the client's registration names one. */
  context: Context | undefined;
  askedScopes: string[];
}

export async function readCallback(
  clients: ClientDirectory,
  parameters: Parameters,
  address: string,
): Promise<Callback> {
  const client = await clients.find(parameters.required('client_id'), address);
  const redirectUri = checkRedirectUri(parameters, client);
  return { client, redirectUri, state: parameters.optional('state') };
}

export async function readRequest(
  host: Host,
  origin: string,
  parameters: Parameters,
  callback: Callback,
): Promise<AuthorizationRequest> {
  checkResponseType(parameters);
  const codeChallenge = checkCodeChallenge(parameters);
  const context = await checkResource(host, origin, parameters, callback.client);
  const askedScopes = splitScopes(parameters.optional('scope') ?? '');
  return { ...callback, codeChallenge, context, askedScopes };
}

/** The address of the same request, with one parameter set. */
export function withParameter(path: string, name: string, value: string): string {
  const start = path.indexOf('?');
  const query = new URLSearchParams(path.slice(start));
  query.set(name, value);
  return `${path.slice(0, start)}?${query}`;
}

function checkRedirectUri(parameters: Parameters, { redirectUris }: OAuthClient): string {
  const [only, another] = redirectUris;
  const uri = parameters.optional('redirect_uri') ?? (another ? undefined : only);
  if (!uri || !redirectUris.some((registered) => matchesRedirect(registered, uri))) {
    throw new OAuthError('invalid_request', 'redirect_uri must be one that the client registered.');
  }
  return uri;
}

function checkResponseType(parameters: Parameters): void {
  if (parameters.required('response_type') !== 'code') {
    throw new OAuthError('unsupported_response_type', 'response_type must be code.');
  }
}

function checkCodeChallenge(parameters: Parameters): string {
  const challenge = parameters.optional('code_challenge') ?? '';
  if (parameters.optional('code_challenge_method') !== 'S256' || !/^[\w-]{43}$/.test(challenge)) {
    throw new OAuthError(
      'invalid_request',
      'PKCE is required: send a code_challenge in unpadded base64url, with the method S256.',
    );
  }
  return challenge;
}

/** An older client names no resource, and gets the context that registered it, if one did. */
async function checkResource(
  host: Host,
  origin: string,
  parameters: Parameters,
  { contextId }: OAuthClient,
): Promise<Context | undefined> {
  const context =
    (await contextNamedBy(host, origin, parameters.all('resource'))) ??
    (contextId ? await host.store.host.contexts.byId(contextId) : undefined);
  if (contextId && context?.id !== contextId) {
    throw invalidTarget(origin);
  }
  return context;
}
