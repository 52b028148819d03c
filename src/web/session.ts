import { getCookie, setCookie } from 'hono/cookie';
import type { Caller } from '../access/caller.ts';
import type { Host } from '../host/host.ts';
import { isLoopback } from '../host/network-settings.ts';
import { hashSecret, newSecret } from '../keys/random.ts';
import { HOUR } from '../pcp/time.ts';
import { recordSignIn } from '../people/accounts.ts';
import type { Account, SignedInAccount } from '../store/host/accounts.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import { isSecure, type SiteContext } from './site.ts';

export const SIGN_IN_LIFETIME = 12 * HOUR;

/** Cookies ignore ports, so without one in the name, two Holdalls would sign each other out. */
function cookieName(c: SiteContext): string {
  const name = ['holdall', new URL(c.var.origin).port].filter(Boolean).join('-');
  return isSecure(c) ? `__Host-${name}` : name;
}

/** The browser's cookie. Forms are tied to it; it is a sign-in only while its hash is stored. */
export function browserSecret(c: SiteContext): string | undefined {
  return getCookie(c, cookieName(c)) || undefined;
}

export function renewBrowserSecret(c: SiteContext): string {
  const secret = newSecret('browser');
  setCookie(c, cookieName(c), secret, {
    path: '/',
    httpOnly: true,
    sameSite: 'Lax',
    secure: isSecure(c),
  });
  return secret;
}

/** Never answers for a sign-in through a provider, which `callerIn` alone accepts. */
export async function signedInAccount(
  host: Host,
  c: SiteContext,
): Promise<SignedInAccount | undefined> {
  const secret = browserSecret(c);
  return secret ? host.store.host.accounts.bySignIn(hashSecret(secret), host.clock()) : undefined;
}

export async function isOperator(host: Host, account: Account | undefined): Promise<boolean> {
  return account !== undefined && account.id === (await host.store.host.accounts.operatorId());
}

/**
 * The browser's person in one context, by their account or by that context's provider. They
 * have its keys if they have unlocked it in this browser.
 */
export async function callerIn(
  host: Host,
  c: SiteContext,
  context: Context,
): Promise<Caller | undefined> {
  const account = await signedInAccount(host, c);
  const secret = browserSecret(c);
  if (!secret) {
    return undefined;
  }
  const caller = await (account
    ? host.gate.byAccount(account.id, context)
    : host.gate.byProviderSignIn(hashSecret(secret), context));
  return caller && ((await host.gate.unlock(caller, secret)) ?? caller);
}

/** Whom a page about one context says is signed in. The id is only a key for limits. */
export async function signedInAs(
  host: Host,
  c: SiteContext,
  context: Context,
): Promise<Account | undefined> {
  const secret = browserSecret(c);
  const { providers } = host.store.host;
  const member =
    secret && (await providers.memberBySignIn(context.id, hashSecret(secret), host.clock()));
  return member
    ? { id: `${context.id} ${member.principal}`, name: member.displayName ?? member.principal }
    : signedInAccount(host, c);
}

/** The person in the context that logs their account. Undefined if they are in none. */
export async function callerAtHome(host: Host, account: Account): Promise<Caller | undefined> {
  const contextId = await host.store.host.accounts.homeContextId(account.id);
  const context = contextId && (await host.store.host.contexts.byId(contextId));
  return context ? host.gate.byAccount(account.id, context) : undefined;
}

/** What a person has just shown to be theirs. */
export type Proof = { passwordHash: string } | { passkeyId: string };

/** Logs it, and signs the browser in. False if the proof was withdrawn while it was being checked. */
export async function signIn(
  host: Host,
  c: SiteContext,
  account: Account,
  proof: Proof,
): Promise<boolean> {
  const caller = await callerAtHome(host, account);
  if (caller) {
    const passkey = 'passkeyId' in proof ? proof.passkeyId : undefined;
    await host.runner.run(caller, recordSignIn, { passkey });
  }
  return startSession(host, c, account, ({ accounts, passkeys }) =>
    'passkeyId' in proof
      ? passkeys.hold(proof.passkeyId)
      : accounts.holdPassword(account, proof.passwordHash),
  );
}

/** Always under a new secret, so that a cookie planted beforehand gains nothing. */
export async function startSession(
  host: Host,
  c: SiteContext,
  account: Account,
  isStillDue = async (_records: HostRecords) => true,
): Promise<boolean> {
  await signOut(host, c);
  const hash = hashSecret(renewBrowserSecret(c));
  const now = host.clock();
  return host.store.writeHost(async (records) => {
    const isDue = await isStillDue(records);
    if (isDue) {
      await records.accounts.addSignIn(account, hash, now, now + SIGN_IN_LIFETIME);
    }
    return isDue;
  });
}

export async function signOut(host: Host, c: SiteContext): Promise<void> {
  const secret = browserSecret(c);
  if (secret) {
    await host.store.writeHost(async ({ accounts, providers }) => {
      await accounts.removeSignIn(hashSecret(secret));
      await providers.removeSignIn(hashSecret(secret));
    });
  }
}

/**
 * A browser sends our cookie to every port of our host name. So a client that listens on
 * localhost beside us would be handed the sign-in, and could approve itself for anything.
 */
export async function signOutBeforeVisiting(host: Host, c: SiteContext, url: URL): Promise<void> {
  const ours = new URL(c.var.origin).hostname;
  // One loopback name can send the browser on to another.
  if (url.hostname === ours || (isLoopback(url.hostname) && isLoopback(ours))) {
    await signOut(host, c);
  }
}
