import { Hono } from 'hono';
import type { Caller } from '../../access/caller.ts';
import type { Oversight } from '../../access/progress.ts';
import type { Host } from '../../host/host.ts';
import { errorBody } from '../../mcp/results.ts';
import { PcpError, Unavailable } from '../../pcp/errors.ts';
import { CALLS_PER_MINUTE } from '../../pcp/limits.ts';
import { standingOf } from '../../people/me.ts';
import type { Download } from '../../portability/stored-files.ts';
import { addressOf, OverLimit, throttle } from '../../web/limits.ts';
import type { SiteContext, SiteEnv } from '../../web/site.ts';
import { attachment } from '../attachment.ts';
import { refuse } from '../refuse.ts';
import { callerAt, callersOf, checkSameOrigin, Unauthenticated } from './authenticate.ts';
import { createContextAt } from './new-context.ts';
import { describeApi } from './openapi.ts';
import { readInput } from './read-input.ts';
import { CONTEXTS_PATH, JSON_LINES, type Route, STATUS_OF } from './route.ts';
import { withProgress } from './streams.ts';
import { ROUTES } from './table/index.ts';

/** Many people can share an address, so this is well above what one of them may do. */
const CALLS_PER_ADDRESS = 5 * CALLS_PER_MINUTE;

/** The management API: see docs/api.md. */
export function apiRoutes(host: Host): Hono<SiteEnv> {
  const limitAddress = throttle(host, 'API by address', CALLS_PER_ADDRESS);
  const limitCaller = throttle(host, 'API by caller', CALLS_PER_MINUTE);
  const routes = new Hono<SiteEnv>();

  routes.use('/api/*', async (c, next) => {
    c.header('Cache-Control', 'no-store');
    c.header('X-Content-Type-Options', 'nosniff');
    c.header('Cross-Origin-Resource-Policy', 'same-origin');
    await limitAddress(addressOf(c));
    await next();
  });

  let description: object | undefined;
  routes.get('/api/openapi.json', (c) => {
    description ??= describeApi();
    return c.json(description);
  });

  routes.get(CONTEXTS_PATH, async (c) => {
    const callers = await callersOf(host, c);
    checkSameOrigin(c, callers);
    return c.json({ contexts: callers.map(standingOf) });
  });

  routes.post(CONTEXTS_PATH, async (c) => c.json(await createContextAt(host, c), 201));

  for (const route of ROUTES) {
    const path = `${CONTEXTS_PATH}/:handle${route.path.replace(/\{(\w+)\}/g, ':$1')}`;
    routes.on(route.method, path, async (c) => {
      const caller = await callerAt(host, c, c.req.param('handle') ?? '');
      checkSameOrigin(c, [caller]);
      await limitCaller(caller.managementToken?.id ?? `${caller.context.id} ${caller.principal}`);
      if (route.isUpload && c.req.header('accept')?.includes(JSON_LINES)) {
        return withProgress(c, (progress) => run(host, c, caller, route, progress));
      }
      const output = await run(host, c, caller, route);
      return route.isDownload
        ? attachment(c, output as Download)
        : c.json(output, route.status ?? 200);
    });
  }

  routes.onError(answerFailure);
  return routes;
}

async function run(
  host: Host,
  c: SiteContext,
  caller: Caller,
  route: Route,
  progress?: Oversight['progress'],
): Promise<object> {
  const input = await readInput(c, route).catch(async (error: unknown) => {
    if (error instanceof PcpError) {
      await host.runner.refuse(caller, route.operation, error);
    }
    throw error;
  });
  const chosen = typeof input.enabled === 'boolean' && route.byEnabled?.[`${input.enabled}`];
  const output = await host.runner.run(caller, chosen || route.operation, input, {
    signal: c.req.raw.signal,
    progress,
  });
  return output as object;
}

export function answerFailure(error: Error, c: SiteContext): Response {
  if (error instanceof PcpError && !(error instanceof Unavailable)) {
    return c.json(errorBody(error), STATUS_OF[error.code]);
  }
  if (error instanceof Unauthenticated) {
    c.header('WWW-Authenticate', 'Bearer realm="management"');
    return c.json({ error: { code: 'unauthorized', message: error.message } }, 401);
  }
  if (error instanceof OverLimit) {
    c.header('Retry-After', error.headers['Retry-After']);
    return refuse(c, error.status, 'rate_limited', error.message);
  }
  throw error;
}
