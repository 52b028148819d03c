import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Host } from '../host/host.ts';
import { oauthRoutes } from '../oauth/routes.ts';
import { Unavailable } from '../pcp/errors.ts';
import { accountRoutes } from '../web/account-routes.tsx';
import { enrolmentRoutes } from '../web/enrolment-routes.tsx';
import { invitationRoutes } from '../web/invitation-routes.tsx';
import { setupRoutes } from '../web/keys/setup-routes.tsx';
import { unlockRoutes } from '../web/keys/unlock-routes.tsx';
import { RETRY_SOON } from '../web/limits.ts';
import { providerRoutes } from '../web/provider/routes.tsx';
import { recoveryRoutes } from '../web/recovery-routes.tsx';
import { signInRoutes } from '../web/sign-in-routes.tsx';
import type { SiteEnv } from '../web/site.ts';
import { apiRoutes } from './api/routes.ts';
import { dashboardRoutes } from './dashboard/routes.tsx';
import { discoveryRoutes } from './discovery-routes.ts';
import { downloadRoutes } from './download-routes.ts';
import { checkHost } from './host-guard.ts';
import { mcpRoutes } from './mcp-routes.ts';
import { refuse } from './refuse.ts';
import { scimRoutes } from './scim-routes.ts';

const PROBES = ['/healthz', '/readyz', '/metrics'];

export function createApp(host: Host, monitoring: Hono<SiteEnv>): Hono<SiteEnv> {
  const app = new Hono<SiteEnv>();

  const guard = checkHost(host.settings);
  // A load balancer probes by address. On a person's own machine no foreign Host gets an answer.
  app.use((c, next) =>
    host.settings.publicUrl && PROBES.includes(c.req.path) ? next() : guard(c, next),
  );
  app.route('/', monitoring);
  app.route('/', mcpRoutes(host));
  app.route('/', apiRoutes(host));
  app.route('/', scimRoutes(host));
  app.route('/', downloadRoutes(host));
  app.route('/', discoveryRoutes(host));
  app.route('/', oauthRoutes(host));
  app.route('/', signInRoutes(host));
  app.route('/', providerRoutes(host));
  app.route('/', accountRoutes(host));
  app.route('/', unlockRoutes(host));
  app.route('/', setupRoutes(host));
  app.route('/', enrolmentRoutes(host));
  app.route('/', recoveryRoutes(host));
  app.route('/', invitationRoutes(host));
  app.route('/', dashboardRoutes(host));

  app.notFound((c) => refuse(c, 404, 'not_found', 'Nothing is served at this path.'));
  app.onError((err, c) => {
    if (err instanceof HTTPException) {
      return err.getResponse();
    }
    host.log.error({ err }, 'a request failed');
    if (err instanceof Unavailable) {
      c.header('Retry-After', RETRY_SOON);
      return refuse(c, 503, err.code, err.message);
    }
    return refuse(c, 500, 'internal', 'The server could not finish this request. See its log.');
  });
  return app;
}
