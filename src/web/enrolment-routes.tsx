import type { Hono } from 'hono';
import type { Host } from '../host/host.ts';
import { hashSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { enrol } from '../people/enrolment.ts';
import type { Context } from '../store/host/contexts.ts';
import { ENROLMENT_PATH } from './enrolment-link.ts';
import { formTokenOf, readForm } from './form.ts';
import { ownPath, PageError, pageRoutes, render } from './page-routes.tsx';
import { EnrolPage } from './pages/enrol.tsx';
import { PASSWORDS_DIFFER } from './pages/new-password.tsx';
import { startSession } from './session.ts';
import type { SiteContext, SiteEnv } from './site.ts';

export function enrolmentRoutes(host: Host): Hono<SiteEnv> {
  const routes = pageRoutes(host, [ENROLMENT_PATH]);

  // Terminals and chat apps fetch a link to preview it, so opening it spends nothing.
  routes.get(ENROLMENT_PATH, async (c) => {
    await checkLink(host, c);
    return render(c, <EnrolPage path={ownPath(c)} formToken={formTokenOf(c)} />);
  });

  routes.post(ENROLMENT_PATH, async (c) => {
    const form = await readForm(c);
    const { key, context } = await checkLink(host, c);
    const name = form.get('name') ?? '';
    const password = form.get('password') ?? '';

    function askAgain(problem: string): Promise<Response> {
      const props = { path: ownPath(c), formToken: formTokenOf(c), name, problem };
      return render(c, <EnrolPage {...props} />, 400);
    }

    if (form.get('repeat') !== password) {
      return askAgain(PASSWORDS_DIFFER);
    }
    // The link was printed for the operator, and carries the operator's standing.
    const caller = { ...(await host.gate.asOperator(context)), client: 'web' };
    try {
      await startSession(host, c, await host.runner.run(caller, enrol, { key, name, password }));
      return c.redirect('/', 303);
    } catch (error) {
      if (error instanceof PcpError && error.code === 'invalid_input') {
        return askAgain(`Check the ${error.message}.`);
      }
      throw error instanceof PcpError && error.code === 'not_found' ? deadLink() : error;
    }
  });

  return routes;
}

async function checkLink(host: Host, c: SiteContext): Promise<{ key: string; context: Context }> {
  const { enrolmentLinks, contexts } = host.store.host;
  const key = c.req.query('key') ?? '';
  const link = await enrolmentLinks.find(hashSecret(key), host.clock());
  // A link to any other context is an invitation, which must not carry the operator's standing.
  const context = link?.contextId === host.firstContextId && (await contexts.byId(link.contextId));
  if (!context) {
    throw deadLink();
  }
  return { key, context };
}

function deadLink(): PageError {
  return new PageError(
    404,
    'This link no longer works',
    'It was used, has expired or was not copied whole. If you have made your account, sign in on ' +
      'the home page. If not, start Holdall again, and it prints a new link.',
  );
}
