import type { Hono } from 'hono';
import type { Host } from '../host/host.ts';
import { PcpError } from '../pcp/errors.ts';
import { acceptTransfer, cancelTransfer } from '../people/transfer.ts';
import { readForm } from './form.ts';
import { PageError, pageRoutes } from './page-routes.tsx';
import { TRANSFER_PATH } from './pages/contexts.tsx';
import { signedInAccount } from './session.ts';
import type { SiteEnv } from './site.ts';

/** Takes the answer to a transfer that the home page shows. */
export function transferRoutes(host: Host): Hono<SiteEnv> {
  const routes = pageRoutes(host, [TRANSFER_PATH]);

  routes.post(TRANSFER_PATH, async (c) => {
    const form = await readForm(c);
    const account = await signedInAccount(host, c);
    const context = await host.store.host.contexts.byHandle(form.get('context') ?? '');
    const caller = account && context && (await host.gate.byAccount(account.id, context));
    if (!caller) {
      throw noOffer();
    }
    try {
      if (form.get('answer') === 'accept') {
        const organization = form.get('organization') || undefined;
        await host.runner.run(caller, acceptTransfer, { organization });
      } else {
        await host.runner.run(caller, cancelTransfer, {});
      }
    } catch (error) {
      throw error instanceof PcpError && error.code !== 'internal' ? noOffer() : error;
    }
    return c.redirect('/', 303);
  });

  return routes;
}

function noOffer(): PageError {
  const advice = 'Nothing was changed. Sign in on the home page to see what is offered to you.';
  return new PageError(404, 'That offer no longer stands', advice);
}
