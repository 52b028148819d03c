import type { Hono } from 'hono';
import type { Host } from '../host/host.ts';
import { hashSecret } from '../keys/random.ts';
import { endpointAt } from '../pcp/discovery.ts';
import { labelSchema } from '../pcp/names.ts';
import { isPassword } from '../people/passwords.ts';
import { type Account, foldName } from '../store/host/accounts.ts';
import { formTokenOf, readForm } from './form.ts';
import { addressOf, throttle } from './limits.ts';
import { ownPath, pageRoutes, render } from './page-routes.tsx';
import { HomePage } from './pages/home.tsx';
import { NotEnrolledPage, SignInPage } from './pages/sign-in.tsx';
import { signedInAccount, signIn, signOut } from './session.ts';
import type { SiteContext, SiteEnv } from './site.ts';

export function accountRoutes(host: Host): Hono<SiteEnv> {
  const limitAddress = throttle(host, 30);
  const limitName = throttle(host, 10, 120);
  const routes = pageRoutes(host, ['/', '/sign-in', '/sign-out']);

  routes.get('/', async (c) => {
    const account = await signedInAccount(host, c);
    if (!account) {
      return askToSignIn(host, c, 'Your own memory, for every assistant.');
    }
    const { mcp } = endpointAt(c.var.origin, '/mcp');
    return render(c, <HomePage account={account} mcpUrl={mcp} formToken={formTokenOf(c)} />);
  });

  // A browser comes here when it restores a tab that showed a failed attempt.
  routes.get('/sign-in', (c) => c.redirect('/', 303));

  routes.post('/sign-in', async (c) => {
    const form = await readForm(c);
    const name = form.get('name') ?? '';
    await limitAddress(addressOf(c));
    await limitName(hashSecret(foldName(name)));

    const account = await accountWith(host, name, form.get('password') ?? '');
    if (!account) {
      const page = (
        <SignInPage
          next={form.get('next') ?? '/'}
          formToken={formTokenOf(c)}
          name={name}
          problem="That name and password do not match."
        />
      );
      return render(c, page, 400);
    }
    await signIn(host, c, account);
    return goOn(c, form);
  });

  routes.post('/sign-out', async (c) => {
    const form = await readForm(c);
    await signOut(host, c);
    return goOn(c, form);
  });

  return routes;
}

/** Stands in for a page that needs an account, and leads back to that page. */
export async function askToSignIn(host: Host, c: SiteContext, lead: string): Promise<Response> {
  if (!(await host.store.host.enrolmentLinks.isClaimed(host.firstContextId))) {
    return render(c, <NotEnrolledPage next={ownPath(c)} />);
  }
  return render(c, <SignInPage lead={lead} next={ownPath(c)} formToken={formTokenOf(c)} />);
}

async function accountWith(
  host: Host,
  typedName: string,
  password: string,
): Promise<Account | undefined> {
  const { data: name } = labelSchema.safeParse(typedName);
  const account = name === undefined ? undefined : await host.store.host.accounts.byName(name);
  return (await isPassword(password, account?.passwordHash)) ? account : undefined;
}

/** To the page that the form names, which can only be one of ours. */
function goOn(c: SiteContext, form: URLSearchParams): Response {
  const next = form.get('next') ?? '';
  return c.redirect(c.var.origin + (/^\/[!-~]*$/.test(next) ? next : '/'), 303);
}
