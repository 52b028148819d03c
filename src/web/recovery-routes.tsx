import type { Hono } from 'hono';
import type { Host } from '../host/host.ts';
import { hashSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { RECOVERY_PATH } from '../people/accounts.ts';
import { recoverAccount } from '../people/password-changes.ts';
import { formTokenOf, readForm } from './form.ts';
import { ownPath, PageError, pageRoutes, render } from './page-routes.tsx';
import { PASSWORDS_DIFFER } from './pages/new-password.tsx';
import { RecoverPage } from './pages/recover.tsx';
import { callerAtHome, startSession } from './session.ts';
import type { SiteContext, SiteEnv } from './site.ts';

/** Where the link of `holdall account recover` leads. Opening it spends nothing. */
export function recoveryRoutes(host: Host): Hono<SiteEnv> {
  const routes = pageRoutes(host, [RECOVERY_PATH]);

  routes.get(RECOVERY_PATH, async (c) => ask(c, (await openLink(host, c)).account.name));

  routes.post(RECOVERY_PATH, async (c) => {
    const form = await readForm(c);
    const { key, account, caller } = await openLink(host, c);
    const password = form.get('password');
    const keep_passkeys = form.has('keep_passkeys');
    if (form.get('repeat') !== password) {
      return ask(c, account.name, PASSWORDS_DIFFER, keep_passkeys);
    }
    try {
      await host.runner.run(caller, recoverAccount, { key, password, keep_passkeys });
    } catch (error) {
      const code = error instanceof PcpError && error.code;
      if (code !== 'invalid_input') {
        throw code === 'not_found' ? deadLink() : error;
      }
      return ask(c, account.name, `Check the ${(error as PcpError).message}.`, keep_passkeys);
    }
    await startSession(host, c, account);
    return c.redirect('/account?done=password', 303);
  });

  return routes;
}

function ask(c: SiteContext, name: string, problem?: string, keepsPasskeys?: boolean) {
  const props = { name, problem, keepsPasskeys, path: ownPath(c), formToken: formTokenOf(c) };
  return render(c, <RecoverPage {...props} />, problem ? 400 : 200);
}

async function openLink(host: Host, c: SiteContext) {
  const key = c.req.query('key') ?? '';
  const account = await host.store.host.accounts.byRecoveryLink(hashSecret(key), host.clock());
  const caller = account && (await callerAtHome(host, account));
  if (!account || !caller) {
    throw deadLink();
  }
  return { key, account, caller };
}

function deadLink(): PageError {
  return new PageError(
    404,
    'This link no longer works',
    'It was used, has expired or was not copied whole. Whoever runs this Holdall makes a new one with ' +
      '“holdall account recover”.',
  );
}
