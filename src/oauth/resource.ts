import type { Host } from '../host/host.ts';
import { publicOrigins } from '../host/network-settings.ts';
import type { Context } from '../store/host/contexts.ts';
import { contextAt } from '../web/site.ts';
import { OAuthError } from './errors.ts';

/** The one context that a request's `resource` parameters name (RFC 8707), if it has any. */
export async function contextNamedBy(
  host: Host,
  origin: string,
  resources: readonly string[],
): Promise<Context | undefined> {
  let named: Context | undefined;
  for (const resource of new Set(resources)) {
    const context = await contextOf(host, origin, resource);
    if (!context || (named && named.id !== context.id)) {
      throw invalidTarget(origin);
    }
    named = context;
  }
  return named;
}

export function invalidTarget(origin: string): OAuthError {
  return new OAuthError(
    'invalid_target',
    `resource must be the MCP URL of the one context that is asked for, such as ${origin}/mcp.`,
  );
}

/** Clients add a query or a slash, or send the bare origin, which is clear with one context. */
async function contextOf(
  host: Host,
  origin: string,
  resource: string,
): Promise<Context | undefined> {
  const url = URL.canParse(resource) ? new URL(resource) : undefined;
  const ours = [new URL(origin).origin, ...publicOrigins(host.settings)];
  if (!url || !ours.includes(url.origin) || url.hash) {
    return undefined;
  }
  if (url.pathname !== '/') {
    return contextAt(host, url.pathname);
  }
  const { contexts } = host.store.host;
  return (await contexts.hasSeveral()) ? undefined : contexts.byId(host.firstContextId);
}
