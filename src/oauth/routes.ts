import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import type { Host } from '../host/host.ts';
import { PcpError, Unavailable } from '../pcp/errors.ts';
import { addressOf, limitBody, OverLimit, RETRY_SOON, throttle } from '../web/limits.ts';
import { contextAt, type SiteContext, type SiteEnv } from '../web/site.ts';
import { authorizeRoutes } from './authorize/routes.tsx';
import { authenticateClient } from './clients/authenticate.ts';
import { ClientDirectory } from './clients/directory.ts';
import { registerClient } from './clients/register.ts';
import { OAuthError } from './errors.ts';
import { PATHS, serverMetadata } from './metadata.ts';
import { Parameters } from './parameters.ts';
import { UnfetchedDocument } from './remote/documents.ts';
import { sweepHourly } from './sweep.ts';
import type { ClientRequest } from './token/client-request.ts';
import { exchange } from './token/exchange.ts';
import { revoke } from './token/revoke.ts';

const METADATA = '/.well-known/oauth-authorization-server';

/** The authorization server. Only the authorization endpoint serves pages or reads cookies. */
export function oauthRoutes(host: Host): Hono<SiteEnv> {
  // A hosted assistant's users share its addresses, so the limits by address are the loose ones.
  const limitRegistrations = throttle(host, 'registrations', 60);
  const limitAddress = throttle(host, 'tokens by address', 1200);
  const limitClient = throttle(host, 'tokens by client', 120);
  const limitUnknown = throttle(host, 'unknown clients', 120);
  const clients = new ClientDirectory(host);

  async function admitClient(c: SiteContext): Promise<ClientRequest> {
    const address = addressOf(c);
    await limitAddress(address);
    const parameters = await Parameters.ofBody(c.req.raw);
    const { origin } = c.var;
    const authorization = c.req.header('authorization');
    const client = await authenticateClient(clients, {
      origin,
      address,
      parameters,
      authorization,
    }).catch(async (error: unknown) => {
      await limitUnknown(address);
      throw error;
    });
    // Anyone can send a public client's id, and must not use up its share from elsewhere.
    await limitClient(client.isPublic ? `${client.id} ${address}` : client.id);
    return { host, origin, client, parameters };
  }

  const routes = new Hono<SiteEnv>();
  for (const suffix of ['', '/mcp', '/mcp/', '/c/:handle/mcp', '/c/:handle/mcp/']) {
    routes.on(['GET', 'OPTIONS'], METADATA + suffix, cors(), async (c) => {
      const isServed = !suffix || (await contextAt(host, c.req.path.slice(METADATA.length)));
      return isServed ? c.json(serverMetadata(c.var.origin, host.settings)) : c.notFound();
    });
  }

  const sweep = sweepHourly(host);
  for (const path of [PATHS.register, PATHS.token, PATHS.revoke]) {
    routes.use(path, cors({ exposeHeaders: ['Retry-After'] }), noStore, limitBody, sweep);
  }
  routes.post(PATHS.register, async (c) => {
    await limitRegistrations(addressOf(c));
    return c.json(await registerClient(host, await c.req.text()), 201);
  });
  routes.post(PATHS.token, async (c) => c.json(await exchange(await admitClient(c))));
  routes.post(PATHS.revoke, async (c) => {
    await revoke(await admitClient(c));
    return c.json({});
  });
  routes.onError((error, c) => answerFailure(host, error, c));

  return new Hono<SiteEnv>().route('/', routes).route('/', authorizeRoutes(host, clients));
}

function noStore(c: Context, next: () => Promise<void>): Promise<void> {
  c.header('Cache-Control', 'no-store');
  return next();
}

function answerFailure(host: Host, error: Error, c: Context): Response {
  if (error instanceof OAuthError) {
    // Clients throw their tokens away on `invalid_client`, and an outage can look like anything.
    if (error instanceof UnfetchedDocument || error.code === 'temporarily_unavailable') {
      const outage = new OAuthError('temporarily_unavailable', error.message);
      return c.json(outage.toParameters(), 503, { 'Retry-After': '10' });
    }
    if (error.code !== 'invalid_client') {
      return c.json(error.toParameters(), 400);
    }
    return c.json(error.toParameters(), 401, { 'WWW-Authenticate': 'Basic realm="Holdall"' });
  }
  if (error instanceof Unavailable) {
    const outage = new OAuthError('temporarily_unavailable', error.message);
    return c.json(outage.toParameters(), 503, { 'Retry-After': RETRY_SOON });
  }
  const limit = OverLimit.from(error);
  if (limit) {
    const code = limit.status === 429 ? 'temporarily_unavailable' : 'invalid_request';
    return c.json({ error: code, error_description: limit.message }, limit.status, limit.headers);
  }
  if (!(error instanceof PcpError)) {
    host.log.error({ err: error }, 'an OAuth request failed');
  }
  const error_description = 'The server could not finish this request. Try it again.';
  return c.json({ error: 'server_error', error_description }, 500);
}
