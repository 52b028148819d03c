import type { Host } from '../../host/host.ts';
import { PageError } from '../../web/page-routes.tsx';
import { signOutBeforeVisiting } from '../../web/session.ts';
import type { SiteContext } from '../../web/site.ts';
import { isLoopback } from '../clients/redirect-uri.ts';
import type { OAuthError } from '../errors.ts';
import type { Callback } from './request.ts';

/** Sends the browser back to the client. 303, since a 307 would post the consent form there. */
export async function answer(
  host: Host,
  c: SiteContext,
  { redirectUri, state }: Callback,
  result: Record<string, string>,
): Promise<Response> {
  await signOutBeforeVisiting(host, c, new URL(redirectUri));
  const query = new URLSearchParams({ ...result, ...(state && { state }), iss: c.var.origin });
  return c.redirect(`${redirectUri}${redirectUri.includes('?') ? '&' : '?'}${query}`, 303);
}

/**
 * Anyone can register any address, so redirecting every error would make this an open redirector
 * (RFC 9700 §4.11.2). Errors go to this computer, or to a client that somebody has approved.
 */
export function answerFaultyRequest(
  host: Host,
  c: SiteContext,
  callback: Callback,
  error: OAuthError,
): Promise<Response> {
  if (callback.client.wasApproved || isLoopback(new URL(callback.redirectUri))) {
    return answer(host, c, callback, error.toParameters());
  }
  throw explain(error);
}

/** The page for a request that cannot be answered to the client. */
export function explain({ code, message }: OAuthError): PageError {
  if (code === 'temporarily_unavailable') {
    const advice = 'Nothing was shared. Check that Holdall can reach the internet, and reload.';
    // Not 503: a name with a private address, which is refused, looks the same as an outage.
    return new PageError(400, 'Holdall cannot look this app up', advice, `${code}: ${message}`);
  }
  const title =
    code === 'invalid_client' ? 'Holdall does not know this app' : 'This app’s request is faulty';
  const advice =
    'Nothing was shared. In the app, remove this server and add it again, so that the app ' +
    'registers afresh.';
  return new PageError(400, title, advice, `${code}: ${message}`);
}
