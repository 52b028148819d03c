import type { HttpBindings } from '@hono/node-server';
import type { Context as RequestContext } from 'hono';
import type { Host } from '../host/host.ts';
import type { Context } from '../store/host/contexts.ts';

/** What every HTTP route can rely on. */
export interface SiteEnv {
  Bindings: HttpBindings;
  Variables: {
    /** The origin to put in links and metadata: a public URL, or the checked loopback host. */
    origin: string;
    /** The peer's address, or the one that a trusted proxy reports. */
    clientAddress: string;
  };
}

export type SiteContext = RequestContext<SiteEnv>;

/** The context that an MCP endpoint's path names: `/mcp` or `/c/HANDLE/mcp`. */
export async function contextAt(host: Host, path: string): Promise<Context | undefined> {
  const [matched, handle] = /^(?:\/c\/([^/]+))?\/mcp\/?$/.exec(path) ?? [];
  if (!matched) {
    return undefined;
  }
  const { contexts } = host.store.host;
  return handle ? contexts.byHandle(handle) : contexts.byId(host.firstContextId);
}

export function isSecure(c: SiteContext): boolean {
  return c.var.origin.startsWith('https:');
}
