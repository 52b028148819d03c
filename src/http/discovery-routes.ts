import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import type { Host } from '../host/host.ts';
import { publicOrigins } from '../host/network-settings.ts';
import { mayClaim } from '../pcp/claim.ts';
import {
  contextDocument,
  endpointAt,
  resourceMetadata,
  rootDocument,
  rootResourceMetadata,
} from '../pcp/discovery.ts';
import { contextAt, type SiteEnv } from '../web/site.ts';

const DOCUMENT = '/.well-known/pcp.json';
const METADATA = '/.well-known/oauth-protected-resource';

/** The public documents of PCP §2 and §3.2. An unknown context falls through to a JSON 404. */
export function discoveryRoutes(host: Host): Hono<SiteEnv> {
  async function serveDocument(c: Context<SiteEnv>): Promise<Response> {
    const base = baseOf(c);
    const endpoint = endpointAt(c.var.origin, base);
    const context = await contextAt(host, new URL(endpoint.mcp).pathname);
    if (!context) {
      return c.notFound();
    }
    const bases = [`/c/${context.handle}`, ...(context.id === host.firstContextId ? ['/mcp'] : [])];
    const alternates = [...new Set([c.var.origin, ...publicOrigins(host.settings)])]
      .flatMap((origin) => bases.map((other) => endpointAt(origin, other)))
      .filter((other) => other.mcp !== endpoint.mcp);
    const profileExtensions = await host.store.host.contexts.enabledProfileExtensions(context.id);
    const connections = await host.store.host.contexts.enabledConnections(context.id);
    const toolsets = mayClaim(context.kind)
      ? await host.store.host.contexts.toolsetsInUse(context.id, host.clock())
      : [];
    const described = { ...context, profileExtensions, connections, toolsets };
    return c.json(contextDocument(described, endpoint, alternates));
  }

  async function serveMetadata(c: Context<SiteEnv>): Promise<Response> {
    const endpoint = endpointAt(c.var.origin, baseOf(c));
    const context = await contextAt(host, new URL(endpoint.mcp).pathname);
    return context ? c.json(resourceMetadata(endpoint, context.kind)) : c.notFound();
  }

  const routes = new Hono<SiteEnv>();
  // With one context, the origin's documents are that context's.
  for (const [path, describeHost] of [
    [DOCUMENT, rootDocument],
    [METADATA, rootResourceMetadata],
  ] as const) {
    routes.get(path, cors(), async (c, next) =>
      (await host.store.host.contexts.hasSeveral()) ? c.json(describeHost(c.var.origin)) : next(),
    );
  }
  for (const base of ['', '/mcp', '/c/:handle', '/c/:handle/mcp']) {
    routes.on(['GET', 'OPTIONS'], base + DOCUMENT, cors(), serveDocument);
  }
  for (const path of ['', '/mcp', '/mcp/', '/c/:handle/mcp', '/c/:handle/mcp/']) {
    routes.on(['GET', 'OPTIONS'], METADATA + path, cors(), serveMetadata);
  }
  return routes;
}

export function baseOf(c: Context): string {
  const handle = c.req.param('handle');
  return handle === undefined ? '/mcp' : `/c/${encodeURIComponent(handle)}`;
}
