import { randomUUID } from 'node:crypto';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Provider from 'oidc-provider';
import { expect, vi } from 'vitest';
import { setProvider } from '../../src/oauth/provider/set-provider.ts';
import { linkMember } from '../../src/people/provider/links.ts';
import { Visitor } from '../oauth/flow.js';
import { listenOnLoopback } from '../support/loopback.js';
import { addContext } from '../support/team.js';

export const CLIENT_SECRET = 'the secret that the provider gave to Holdall';
export const MEMBER = 'human:engineer';
export const SUBJECT = 'subject-1042';

const LIFETIMES = { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 };
const LOGIN_PAGE = '<form><label>Login <input name="login"></label><button>Log in</button></form>';

/** A real OpenID Connect provider. Whoever types a login is that subject. */
export async function startProvider(redirectUris) {
  const { server, origin: issuer, stop } = await listenOnLoopback();
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  // It warns, each time, that it keeps its state in memory.
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
  const provider = new Provider(issuer, {
    clients: [{ client_id: 'holdall', client_secret: CLIENT_SECRET, redirect_uris: redirectUris }],
    jwks: { keys: [{ ...(await exportJWK(privateKey)), kid: 'current' }] },
    cookies: { keys: [randomUUID()] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
    pkce: { required: () => true },
    ttl: LIFETIMES,
  });
  warn.mockRestore();

  const requests = [];
  const serve = provider.callback();
  server.on('request', async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    requests.push(pathname);
    if (!pathname.startsWith('/interaction/')) {
      return serve(request, response);
    }
    const accountId = searchParams.get('login');
    if (!accountId) {
      return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
    }
    const grant = new provider.Grant({ accountId, clientId: 'holdall' });
    grant.addOIDCScope('openid');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });

  /** Logs in without a browser, and gives the URL that the provider sends it back to. */
  async function logIn(authorizationUrl, subject) {
    const cookies = [];
    let url = new URL(authorizationUrl);
    while (url.origin === issuer) {
      if (url.pathname.startsWith('/interaction/')) {
        url.searchParams.set('login', subject);
      }
      const headers = { cookie: cookies.join('; ') };
      const response = await fetch(url, { headers, redirect: 'manual' });
      cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
      expect(response.status).toBe(303);
      url = new URL(response.headers.get('location'), issuer);
    }
    return url;
  }

  /** An ID-JAG under the key that the provider publishes. */
  function sign(claims, { typ = 'oauth-id-jag+jwt', key = privateKey } = {}) {
    return new SignJWT(claims).setProtectedHeader({ alg: 'RS256', kid: 'current', typ }).sign(key);
  }

  const settings = { issuer, client_id: 'holdall', client_secret: CLIENT_SECRET, private: true };
  return { issuer, settings, requests, logIn, sign, stop };
}

/** An organization's context with a provider of its own, and one member who is linked to it. */
export async function addOrganization(holdall, handle = 'acme') {
  const team = await addContext(holdall, { handle, organization: `Organization ${handle}` });
  const provider = await startProvider([`${holdall.origin}/c/${handle}/sign-in/callback`]);
  await team.asOwner(setProvider, provider.settings);
  await team.add(MEMBER, 'editor', { display_name: 'The engineer' });
  await team.asOwner(linkMember, { id: MEMBER, subject: SUBJECT });

  /** Presses the button, and gives the address at the provider. */
  async function begin(visitor, fields) {
    await visitor.get('/');
    const leaving = await visitor.post(`/c/${handle}/sign-in`, fields);
    return new URL(leaving.headers.get('refresh').replace('0; url=', ''));
  }

  async function signIn(subject = SUBJECT, fields = {}, visitor = new Visitor(holdall.origin)) {
    const answer = await visitor.get(await provider.logIn(await begin(visitor, fields), subject));
    return { visitor, answer };
  }

  return { ...team, provider, begin, signIn };
}
