import { randomBytes } from 'node:crypto';
import type { Hono } from 'hono';
import type { Host } from '../../host/host.ts';
import { formTokenOf } from '../../web/form.ts';
import { ownPath, pageRoutes, render } from '../../web/page-routes.tsx';
import { isOperator, signedInAccount } from '../../web/session.ts';
import { askToSignIn } from '../../web/sign-in-routes.tsx';
import type { SiteContext, SiteEnv } from '../../web/site.ts';
import { sendAsset } from './assets.ts';
import { BUILD_FOLDER, type Build, readBuild } from './build.ts';
import { DashboardPage, NotBuiltPage } from './pages.tsx';
import { contextsAt, type Session } from './session.ts';

/** No stored text can run, load anything or leave. The nonce is for the editor's own styles. */
function policyWith(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "font-src 'self'",
    'img-src data:',
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** The dashboard keeps to `/` and `/app/`, so that any other unknown path stays a JSON 404. */
export function dashboardRoutes(host: Host, folder = BUILD_FOLDER): Hono<SiteEnv> {
  const routes = pageRoutes(host, ['/', '/app/*']);
  let build: Build | undefined;
  async function currentBuild(): Promise<Build | undefined> {
    build ??= await readBuild(folder);
    return build;
  }

  routes.get('/assets/:name', async (c) => {
    const built = await currentBuild();
    return (built && sendAsset(c, built, c.req.param('name'))) ?? c.notFound();
  });

  routes.get('/app/session.json', async (c) => {
    const session = await sessionAt(host, c);
    return session
      ? c.json(session)
      : c.json({ error: { code: 'unauthorized', message: 'sign in' } }, 401);
  });

  routes.on('GET', ['/', '/app/:handle/*'], async (c) => {
    const session = await sessionAt(host, c);
    if (!session) {
      const context = await host.store.host.contexts.byHandle(c.req.param('handle') ?? '');
      return askToSignIn(host, c, 'Your own memory, for every assistant.', ownPath(c), context);
    }
    const built = await currentBuild();
    if (!built) {
      return render(c, <NotBuiltPage session={session} />);
    }
    const nonce = randomBytes(16).toString('base64');
    c.header('Content-Security-Policy', policyWith(nonce));
    return render(c, <DashboardPage session={session} build={built} nonce={nonce} />);
  });

  return routes;
}

async function sessionAt(host: Host, c: SiteContext): Promise<Session | undefined> {
  const contexts = await contextsAt(host, c);
  const account = await signedInAccount(host, c);
  return (
    contexts && {
      accountName: account?.name,
      isOperator: await isOperator(host, account),
      contexts,
      formToken: formTokenOf(c),
    }
  );
}
