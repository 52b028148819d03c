import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { isLoopbackOrigin, publicOrigins } from '../host/network-settings.ts';
import type { Settings } from '../host/settings.ts';
import type { SiteEnv } from '../web/site.ts';
import { refuse } from './refuse.ts';

/** Hosted assistants that send their own `Origin`, some of them from their servers. */
const ASSISTANT_ORIGINS = [
  'https://claude.ai',
  'https://claude.com',
  'https://chatgpt.com',
  'https://vscode.dev',
];

/**
 * Keeps web pages away from the MCP endpoint, before anything else happens (PCP §9.3, §9.4).
 * Desktop and server-side clients send no `Origin`.
 */
export function checkOrigin(settings: Settings): MiddlewareHandler<SiteEnv> {
  const own = publicOrigins(settings);
  const assistants = own.every(isLoopbackOrigin) ? [] : ASSISTANT_ORIGINS;
  const allowed = [...own, ...assistants, ...settings.allowedOrigins];
  const allowBrowser = cors({ origin: allowed, exposeHeaders: ['WWW-Authenticate'] });
  return async (c, next) => {
    const origin = c.req.header('origin');
    if (origin === undefined) {
      return next();
    }
    if (!allowed.includes(origin)) {
      const message = 'This Origin may not call Holdall. Add it to HOLDALL_ALLOWED_ORIGINS.';
      return refuse(c, 403, 'forbidden', message);
    }
    return allowBrowser(c, next);
  };
}
