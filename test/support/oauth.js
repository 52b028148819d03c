import { randomUUID } from 'node:crypto';
import { StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { expect } from 'vitest';
import { approve } from './browser.js';
import { listenOnLoopback } from './loopback.js';
import { connectOver } from './mcp-client.js';

/** A client's callback on a loopback port. It records each visit, and may send the browser on. */
export async function listenForCallback({ hostname = '127.0.0.1', forwardTo } = {}) {
  const visits = [];
  const { port } = await listenOnLoopback((request, response) => {
    const { pathname, searchParams, search } = new URL(request.url, 'http://localhost');
    if (pathname === '/callback') {
      visits.push({ method: request.method, headers: request.headers, query: searchParams });
    }
    response.writeHead(forwardTo ? 302 : 200, forwardTo && { location: forwardTo + search });
    response.end('Connected.');
  });
  return { url: `http://${hostname}:${port}/callback`, visits };
}

/** An `OAuthClientProvider` that keeps its state in `saved`, and hands sign-in to `visit`. */
export function oauthProvider({ redirectUrl, visit, metadata }) {
  const saved = {};
  const keep = (name) => (value) => {
    saved[name] = value;
  };
  return {
    saved,
    redirectUrl,
    clientMetadata: { client_name: 'Test assistant', redirect_uris: [redirectUrl], ...metadata },
    state: randomUUID,
    redirectToAuthorization: visit,
    clientInformation: () => saved.client,
    saveClientInformation: keep('client'),
    tokens: () => saved.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: keep('discovery'),
  };
}

/** Connects the official client from nothing but the URL, approving it in `page` as the owner. */
export async function connectWithOAuth(url, page, { metadata, ...options } = {}) {
  const callback = await listenForCallback();
  const visit = (authorizationUrl) => approve(page, authorizationUrl);
  const authProvider = oauthProvider({ redirectUrl: callback.url, visit, metadata });
  const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });

  const unauthorized = newTransport();
  await expect(connectOver(unauthorized, options)).rejects.toThrow(UnauthorizedError);
  await unauthorized.finishAuth(callback.visits[0].query);
  return { ...(await connectOver(newTransport(), options)), saved: authProvider.saved };
}
