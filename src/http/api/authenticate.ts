import type { Caller } from '../../access/caller.ts';
import type { Host } from '../../host/host.ts';
import { hashSecret } from '../../keys/random.ts';
import { PcpError } from '../../pcp/errors.ts';
import { browserSecret, callerIn, signedInAccount } from '../../web/session.ts';
import type { SiteContext } from '../../web/site.ts';
import { bearerTokenOf } from '../bearer-token.ts';

/** Nobody is signed in, or the token does not work here. PCP has no code for it. */
export class Unauthenticated extends Error {
  override readonly name = 'Unauthenticated';

  constructor() {
    super('sign in, or send a token for this context from "holdall token create --management"');
  }
}

/** An unknown context is answered exactly as one that the caller is not in. */
export async function callerAt(host: Host, c: SiteContext, handle: string): Promise<Caller> {
  const byToken = await tokenCaller(host, c);
  if (byToken) {
    if (byToken.context.handle !== handle) {
      throw new Unauthenticated();
    }
    return byToken;
  }

  const context = await host.store.host.contexts.byHandle(handle);
  const caller = context && (await callerIn(host, c, context));
  if (caller) {
    return caller;
  }
  throw (await signedInAccount(host, c))
    ? new PcpError('not_found', 'you are in no context with that handle')
    : new Unauthenticated();
}

/** The caller in each context that this request could address. A token knows only its own. */
export async function callersOf(host: Host, c: SiteContext): Promise<Caller[]> {
  const byToken = await tokenCaller(host, c);
  if (byToken) {
    return [byToken];
  }
  const account = await signedInAccount(host, c);
  const { contexts: directory } = host.store.host;
  const secret = browserSecret(c);
  const contexts = account
    ? await directory.ofAccount(account.id)
    : await directory.ofProviderSignIn(hashSecret(secret ?? ''));
  const found = await Promise.all(contexts.map((context) => callerIn(host, c, context)));
  const callers = found.filter((caller) => caller !== undefined);
  if (!account && callers.length === 0) {
    throw new Unauthenticated();
  }
  return callers;
}

/** Undefined where the request relies on its cookie. A bad token never falls back to that. */
async function tokenCaller(host: Host, c: SiteContext): Promise<Caller | undefined> {
  const token = bearerTokenOf(c);
  if (token === undefined) {
    return undefined;
  }
  const caller = await host.gate.byManagementToken(token);
  if (!caller) {
    throw new Unauthenticated();
  }
  return caller;
}

/**
 * A browser sends its cookie from other ports of our host name too, so a change must say where it
 * comes from. A read may not come from elsewhere either: it would be written to the access log.
 */
export function checkSameOrigin(c: SiteContext, callers: readonly Caller[]): void {
  const origin = c.req.header('origin');
  const site = c.req.header('sec-fetch-site') ?? 'none';
  const mayOmitOrigin =
    ['GET', 'HEAD'].includes(c.req.method) || callers.some((caller) => caller.managementToken);
  const isOwn = origin === undefined ? mayOmitOrigin : origin === c.var.origin;
  if (!isOwn || !['same-origin', 'none'].includes(site)) {
    throw new PcpError('forbidden', `a browser may call this only from a page at ${c.var.origin}`);
  }
}
