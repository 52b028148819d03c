import type { MiddlewareHandler } from 'hono';
import type { Settings } from '../host/settings.ts';
import type { SiteEnv } from '../web/site.ts';
import { refuse } from './refuse.ts';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

/** Stops DNS rebinding, where a web page's own name is made to resolve to us (PCP §9.4). */
export function checkHost({ publicUrl }: Settings): MiddlewareHandler<SiteEnv> {
  const publicHost = publicUrl && new URL(publicUrl).host;
  return async (c, next) => {
    const { headers, socket } = c.env.incoming;
    const host = headers.host?.toLowerCase();
    const isLoopback = LOOPBACK_NAMES.some((name) => host === `${name}:${socket.localPort}`);
    if (!isLoopback && (!publicHost || host !== publicHost)) {
      const message =
        'This server does not answer to that Host. Set HOLDALL_URL to its public URL.';
      return refuse(c, 403, 'forbidden', message);
    }
    c.set('origin', publicUrl ?? `http://${host}`);
    return next();
  };
}
