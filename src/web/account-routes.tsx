import type { Handler, Hono } from 'hono';
import type { Caller } from '../access/caller.ts';
import type { Host } from '../host/host.ts';
import { PcpError } from '../pcp/errors.ts';
import { MINUTE } from '../pcp/time.ts';
import { signOutEverywhere } from '../people/accounts.ts';
import { addPasskey, listPasskeys, removePasskey } from '../people/passkeys.ts';
import { changePassword } from '../people/password-changes.ts';
import type { Account } from '../store/host/accounts.ts';
import { formTokenOf, readForm } from './form.ts';
import { throttle } from './limits.ts';
import { PageError, pageRoutes, render } from './page-routes.tsx';
import { AccountPage } from './pages/account.tsx';
import { PASSWORDS_DIFFER } from './pages/new-password.tsx';
import { canUsePasskeys, registrationOptions, verifyRegistration } from './passkey-ceremonies.ts';
import { callerAtHome, signedInAccount, startSession } from './session.ts';
import { askToSignIn } from './sign-in-routes.tsx';
import type { SiteContext, SiteEnv } from './site.ts';

/** Whoever finds a browser left open must not be able to make the account theirs. */
const RECENT = 10 * MINUTE;

const DONE = new Map([
  ['added', 'Your passkey is ready to use.'],
  ['removed', 'That passkey no longer works here. You can delete it from your device.'],
  ['password', 'Your password is changed, and other browsers are signed out.'],
]);

interface Visit {
  c: SiteContext;
  account: Account;
  caller: Caller;
  form: URLSearchParams;
}

/** The account page, where a person changes how they sign in. */
export function accountRoutes(host: Host): Hono<SiteEnv> {
  const limitAccount = throttle(host, 'account changes', 60);
  const routes = pageRoutes(host, ['/account/*']);

  function recentlySignedIn(act: (visit: Visit) => Promise<Response>): Handler<SiteEnv> {
    return async (c) => {
      const isPost = c.req.method === 'POST';
      const form = isPost ? await readForm(c) : new URLSearchParams();
      const account = await signedInAccount(host, c);
      if (!account || host.clock() - account.signedInAt >= RECENT) {
        const lead = 'Your account page needs a recent sign-in.';
        return askToSignIn(host, c, isPost ? `Nothing was changed. ${lead}` : lead, '/account');
      }
      await limitAccount(account.id);
      const caller = await callerAtHome(host, account);
      if (!caller) {
        throw new PageError(403, 'This account is not in use', 'It belongs to no context here.');
      }
      const visit = { c, account, caller, form };
      return act(visit).catch((error) => show(host, visit, explain(error)));
    };
  }

  const post = (path: string, act: (host: Host, visit: Visit) => Promise<Response>) => {
    routes.post(
      path,
      recentlySignedIn((visit) => act(host, visit)),
    );
    // A browser comes here when it restores a tab that showed a failed attempt.
    routes.get(path, (c) => c.redirect('/account', 303));
  };

  routes.get(
    '/account',
    recentlySignedIn((visit) => show(host, visit)),
  );
  post('/account/passkeys/options', beginPasskey);
  post('/account/passkeys', finishPasskey);
  post('/account/passkeys/remove', dropPasskey);
  post('/account/password', setPassword);
  post('/account/sign-out', endSignIns);
  return routes;
}

async function show(host: Host, { c, account, caller }: Visit, problem?: string) {
  const { passkeys } = await host.runner.run(caller, listPasskeys, {});
  const page = (
    <AccountPage
      name={account.name}
      passkeys={passkeys}
      offersPasskey={canUsePasskeys(c)}
      formToken={formTokenOf(c)}
      done={DONE.get(c.req.query('done') ?? '')}
      problem={problem}
    />
  );
  return render(c, page, problem ? 400 : 200);
}

/** Words what the person can mend, and throws the rest. */
function explain(error: unknown): string {
  if (
    error instanceof PcpError &&
    ['invalid_input', 'conflict', 'not_found'].includes(error.code)
  ) {
    return `Nothing was changed: ${error.message}.`;
  }
  throw error;
}

async function beginPasskey(host: Host, { c, account, caller }: Visit): Promise<Response> {
  const { passkeys } = await host.runner.run(caller, listPasskeys, {});
  return c.json(await registrationOptions(host, c, account, passkeys));
}

async function finishPasskey(host: Host, visit: Visit): Promise<Response> {
  const { c, caller, form } = visit;
  const credential = await verifyRegistration(host, c, form.get('credential') ?? '');
  if (!credential) {
    return show(host, visit, 'That passkey could not be checked, and was not added. Try again.');
  }
  const name = form.get('name')?.trim() || 'Passkey';
  await host.runner.run(caller, addPasskey, { ...credential, name });
  return c.redirect('/account?done=added', 303);
}

async function dropPasskey(host: Host, { c, caller, form }: Visit): Promise<Response> {
  await host.runner.run(caller, removePasskey, { id: form.get('id') });
  return c.redirect('/account?done=removed', 303);
}

async function setPassword(host: Host, visit: Visit): Promise<Response> {
  const { c, account, caller, form } = visit;
  if (form.get('repeat') !== form.get('password')) {
    return show(host, visit, PASSWORDS_DIFFER);
  }
  await host.runner.run(caller, changePassword, { password: form.get('password') });
  await startSession(host, c, account);
  return c.redirect('/account?done=password', 303);
}

async function endSignIns(host: Host, { c, caller }: Visit): Promise<Response> {
  await host.runner.run(caller, signOutEverywhere, {});
  return c.redirect('/', 303);
}
