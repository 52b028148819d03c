import type { Hono } from 'hono';
import type { Host } from '../host/host.ts';
import { hashSecret } from '../keys/random.ts';
import { labelSchema } from '../pcp/names.ts';
import { isPassword } from '../people/passwords.ts';
import { type Account, foldName } from '../store/host/accounts.ts';
import type { Context } from '../store/host/contexts.ts';
import { formTokenOf, readForm } from './form.ts';
import { addressOf, throttle } from './limits.ts';
import { goOn, ownPath, pageRoutes, render } from './page-routes.tsx';
import { NotEnrolledPage, SignInPage } from './pages/sign-in.tsx';
import { canUsePasskeys, signInOptions, verifySignIn } from './passkey-ceremonies.ts';
import { signIn, signOut } from './session.ts';
import type { SiteContext, SiteEnv } from './site.ts';

export function signInRoutes(host: Host): Hono<SiteEnv> {
  const limitAddress = throttle(host, 'sign-ins by address', 30);
  // The tight limit is for one address, so that a stranger cannot lock the owner out.
  const limitNameAtAddress = throttle(host, 'sign-ins by name and address', 10, 120);
  const limitName = throttle(host, 'sign-ins by name', 60, 120);
  const routes = pageRoutes(host, ['/sign-in/*', '/sign-out']);

  // A browser comes here when it restores a tab that showed a failed attempt.
  routes.on('GET', ['/sign-in', '/sign-in/passkey'], (c) => c.redirect('/', 303));

  routes.post('/sign-in', async (c) => {
    const form = await readForm(c);
    const name = form.get('name') ?? '';
    await limitAddress(addressOf(c));
    const nameKey = hashSecret(foldName(name));
    await limitNameAtAddress(`${nameKey} ${addressOf(c)}`);
    await limitName(nameKey);

    const account = await accountWith(host, name, form.get('password') ?? '');
    if (!account || !(await signIn(host, c, account, { passwordHash: account.passwordHash }))) {
      return askAgain(host, c, form, 'That name and password do not match.');
    }
    return goOn(c, form.get('next'));
  });

  routes.post('/sign-in/passkey/options', async (c) => {
    await readForm(c);
    await limitAddress(addressOf(c));
    return c.json(await signInOptions(host, c));
  });

  routes.post('/sign-in/passkey', async (c) => {
    const form = await readForm(c);
    const proof = await verifySignIn(host, c, form.get('credential') ?? '');
    if (!proof || !(await signIn(host, c, proof.account, proof))) {
      return askAgain(
        host,
        c,
        form,
        'That passkey was not accepted. Try again, or use your password.',
      );
    }
    return goOn(c, form.get('next'));
  });

  routes.post('/sign-out', async (c) => {
    const form = await readForm(c);
    await signOut(host, c);
    return goOn(c, form.get('next'));
  });

  return routes;
}

/**
 * Stands in for a page that needs an account, and leads back to that page. Only a page about one
 * `context` offers a provider, so that no stranger learns which organizations are here.
 */
export async function askToSignIn(
  host: Host,
  c: SiteContext,
  lead: string,
  next = ownPath(c),
  context?: Context,
): Promise<Response> {
  const providerOf = await handleIfProvided(host, context);
  if (!providerOf && !(await host.store.host.enrolmentLinks.isClaimed(host.firstContextId))) {
    return render(c, <NotEnrolledPage next={next} />);
  }
  return render(
    c,
    <SignInPage
      lead={lead}
      providerOf={providerOf}
      next={next}
      formToken={formTokenOf(c)}
      offersPasskey={canUsePasskeys(c)}
    />,
  );
}

async function handleIfProvided(host: Host, context?: Context): Promise<string | undefined> {
  return context && (await host.store.host.providers.of(context.id)) && context.handle;
}

async function askAgain(
  host: Host,
  c: SiteContext,
  form: URLSearchParams,
  problem: string,
): Promise<Response> {
  const context = await host.store.host.contexts.byHandle(form.get('context') ?? '');
  const page = (
    <SignInPage
      next={form.get('next') ?? '/'}
      formToken={formTokenOf(c)}
      offersPasskey={canUsePasskeys(c)}
      name={form.get('name') ?? undefined}
      problem={problem}
      providerOf={await handleIfProvided(host, context)}
    />
  );
  return render(c, page, 400);
}

async function accountWith(
  host: Host,
  typedName: string,
  password: string,
): Promise<(Account & { passwordHash: string }) | undefined> {
  const { data: name } = labelSchema.safeParse(typedName);
  const account = name === undefined ? undefined : await host.store.host.accounts.byName(name);
  return (await isPassword(password, account?.passwordHash)) ? account : undefined;
}
