import { INVALID_REQUEST, PARSE_ERROR } from '@modelcontextprotocol/server';
import { type Context, Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Caller } from '../access/caller.ts';
import type { RateLimit } from '../access/rate-limit.ts';
import type { Host } from '../host/host.ts';
import { exchange } from '../mcp/http-exchange.ts';
import { errorBody } from '../mcp/results.ts';
import { refuseForScopes } from '../mcp/step-up.ts';
import { bearerChallenge, type Endpoint, endpointAt } from '../pcp/discovery.ts';
import { CALLS_PER_MINUTE, MAX_REQUEST_BYTES } from '../pcp/limits.ts';
import { defaultScopes } from '../pcp/scopes.ts';
import { contextAt, type SiteEnv } from '../web/site.ts';
import { bearerTokenOf } from './bearer-token.ts';
import { baseOf } from './discovery-routes.ts';
import { readJsonBody } from './json-body.ts';
import { checkOrigin } from './origin-guard.ts';
import { refuse } from './refuse.ts';

const MAX_BATCH = 100;

/** A refused call still costs an audit entry. Far beyond the limit, messages are not even read. */
const MESSAGES_PER_MINUTE = 2 * CALLS_PER_MINUTE;

/** The MCP endpoint. A trailing slash is served too: a redirect would lose the token. */
export function mcpRoutes(host: Host): Hono<SiteEnv> {
  const routes = new Hono<SiteEnv>();
  const limitMessages = host.rateLimits('messages', MESSAGES_PER_MINUTE, 60);
  for (const path of ['/mcp', '/mcp/', '/c/:handle/mcp', '/c/:handle/mcp/']) {
    routes.all(path, checkOrigin(host.settings), async (c) => {
      const endpoint = endpointAt(c.var.origin, baseOf(c));
      const token = bearerTokenOf(c);
      const caller = token === undefined ? undefined : await host.gate.byToken(token);
      if (token && caller && isAddressed(host, c, caller)) {
        return serve(host, c, { caller, token, endpoint }, limitMessages);
      }
      const context = await contextAt(host, c.req.path);
      if (!context) {
        return c.notFound();
      }
      return challenge(c, endpoint, defaultScopes(context.kind), token !== undefined);
    });
  }
  return routes;
}

/** A token works at its own context's addresses and at no other's (PCP §3.4). */
function isAddressed(host: Host, c: Context, { context }: Caller): boolean {
  const handle = c.req.param('handle');
  return handle === undefined ? context.id === host.firstContextId : context.handle === handle;
}

function challenge(c: Context, endpoint: Endpoint, scopes: string[], sentToken: boolean): Response {
  c.header(
    'WWW-Authenticate',
    bearerChallenge(endpoint, scopes, sentToken ? 'invalid_token' : undefined),
  );
  const error_description = sentToken
    ? 'This token is unknown, expired, revoked or meant for another context. Authorize again.'
    : 'Authorize with OAuth, or send a token from "holdall token create" as a Bearer token.';
  return c.json({ error: sentToken ? 'invalid_token' : 'unauthorized', error_description }, 401);
}

async function serve(
  host: Host,
  c: Context<SiteEnv>,
  { caller, token, endpoint }: { caller: Caller; token: string; endpoint: Endpoint },
  limitMessages: RateLimit,
): Promise<Response> {
  if (c.req.method !== 'POST') {
    c.header('Allow', 'POST');
    return refuse(c, 405, 'unsupported', 'This endpoint keeps no sessions. Use POST.');
  }
  if (!/^application\/json\s*(;|$)/i.test(c.req.header('content-type') ?? '')) {
    return rpcError(c, 415, INVALID_REQUEST, 'invalid_input: send Content-Type: application/json');
  }

  const body = await readJsonBody(c.env.incoming);
  if ('problem' in body) {
    return body.problem === 'too_large'
      ? rpcError(c, 413, INVALID_REQUEST, `too_large: send at most ${MAX_REQUEST_BYTES} bytes`)
      : rpcError(c, 400, PARSE_ERROR, 'invalid_input: the body must be JSON, encoded as UTF-8');
  }
  if (Array.isArray(body.value) && body.value.length > MAX_BATCH) {
    return rpcError(c, 413, INVALID_REQUEST, `too_large: batch at most ${MAX_BATCH} messages`);
  }

  const wait = await limitMessages(caller.grant?.id ?? '', [body.value].flat().length);
  if (wait) {
    c.header('Retry-After', String(wait));
    return rpcError(c, 429, INVALID_REQUEST, `rate_limited: try again in ${wait} seconds`);
  }

  const refusal = await refuseForScopes(host, caller, body.value);
  if (refusal) {
    const { requiredScopes = defaultScopes(caller.context.kind) } = refusal.details;
    c.header('WWW-Authenticate', bearerChallenge(endpoint, requiredScopes, 'insufficient_scope'));
    return c.json(errorBody(refusal), 403);
  }

  const sender = {
    caller: { ...caller, origin: c.var.origin },
    token,
    discoveryUrl: endpoint.discovery,
  };
  return exchange(host, sender, c.req.raw, body.value);
}

function rpcError(c: Context, status: ContentfulStatusCode, code: number, message: string) {
  return c.json({ jsonrpc: '2.0', id: null, error: { code, message } }, status);
}
