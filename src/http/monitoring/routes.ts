import { Hono } from 'hono';
import type { Host } from '../../host/host.ts';
import { hashSecret } from '../../keys/random.ts';
import type { SiteEnv } from '../../web/site.ts';
import { bearerTokenOf } from '../bearer-token.ts';
import type { Shutdown } from '../shutdown.ts';
import { readinessOf } from './readiness.ts';
import { observeRequests } from './requests.ts';

/** What a load balancer and an operator see of one node: docs/scaling.md. */
export async function monitoringRoutes(host: Host, shutdown: Shutdown): Promise<Hono<SiteEnv>> {
  const { settings, log } = host;
  const routes = new Hono<SiteEnv>();
  const readiness = readinessOf(host);

  // These come first, so that probes are neither logged nor counted.
  routes.get('/healthz', (c) => c.json({ status: 'ok' }));
  routes.get('/readyz', async (c) => {
    const status = shutdown.hasBegun ? 'stopping' : await readiness();
    return c.json({ status }, status === 'ok' ? 200 : 503);
  });

  if (settings.metricsToken) {
    const { Metrics } = await import('./metrics.ts');
    const metrics = new Metrics(host);
    const expected = hashSecret(settings.metricsToken);
    routes.get('/metrics', async (c) => {
      if (hashSecret(bearerTokenOf(c) ?? '') !== expected) {
        const message = 'Send HOLDALL_METRICS_TOKEN as a Bearer token.';
        const challenge = { 'WWW-Authenticate': 'Bearer realm="metrics"' };
        return c.json({ error: { code: 'unauthorized', message } }, 401, challenge);
      }
      return metrics.response();
    });
    routes.use(observeRequests((request) => metrics.count(request)));
  }
  if (log.isLevelEnabled('info')) {
    routes.use(observeRequests((request) => log.info(request, 'request')));
  }
  return routes;
}
