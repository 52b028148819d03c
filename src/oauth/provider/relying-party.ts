import * as oidc from 'openid-client';
import type { Provider } from '../../store/host/providers.ts';
import { providerFetch } from './fetch.ts';

/** What ties a provider's answer to the one request that asked for it. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

export async function authorizationUrl(
  provider: Provider,
  redirectUri: string,
  { state, nonce, verifier }: Challenge,
): Promise<URL> {
  return oidc.buildAuthorizationUrl(configure(provider), {
    redirect_uri: redirectUri,
    scope: 'openid',
    state,
    nonce,
    code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
  });
}

/** Redeems the code at `callback`, and gives the subject of the checked ID token. Nothing is kept. */
export async function subjectOfAnswer(
  provider: Provider,
  clientSecret: string,
  callback: URL,
  { state, nonce, verifier }: Challenge,
): Promise<string | undefined> {
  const methods = provider.metadata.token_endpoint_auth_methods_supported;
  // Providers disagree on how Basic credentials are escaped, and not on how a form is.
  const authenticate = methods?.includes('client_secret_post')
    ? oidc.ClientSecretPost(clientSecret)
    : oidc.ClientSecretBasic(clientSecret);
  const tokens = await oidc.authorizationCodeGrant(configure(provider, authenticate), callback, {
    expectedState: state,
    expectedNonce: nonce,
    pkceCodeVerifier: verifier,
  });
  return tokens.claims()?.sub;
}

function configure(provider: Provider, authenticate?: oidc.ClientAuth): oidc.Configuration {
  const { metadata, clientId, isPrivate } = provider;
  const configuration = new oidc.Configuration(metadata, clientId, undefined, authenticate);
  configuration[oidc.customFetch] = providerFetch({ issuer: metadata.issuer, isPrivate });
  oidc.enableNonRepudiationChecks(configuration);
  if (isPrivate) {
    // Our fetch still keeps plain HTTP to loopback.
    oidc.allowInsecureRequests(configuration);
  }
  return configuration;
}
