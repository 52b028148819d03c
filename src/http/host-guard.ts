import type { Socket } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { isLoopback, publicOrigins } from '../host/network-settings.ts';
import type { Settings } from '../host/settings.ts';
import type { SiteEnv } from '../web/site.ts';
import { readForwarded } from './forwarded.ts';
import { refuse } from './refuse.ts';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '::1'];

const UNKNOWN_HOST =
  'This server does not answer to that Host. Set HOLDALL_URL to its public URL, or add that to ' +
  'HOLDALL_ALTERNATE_URLS. If a proxy sends X-Forwarded-Host, add it to HOLDALL_TRUSTED_PROXIES.';
const PLAIN_HTTP =
  'The proxy reports plain HTTP in X-Forwarded-Proto. Use the https:// URL of HOLDALL_URL.';

/**
 * Decides which of our origins a request is for, and refuses any other. That stops DNS rebinding,
 * where a web page's own name is made to resolve to us (PCP §9.4).
 */
export function checkHost(settings: Settings): MiddlewareHandler<SiteEnv> {
  const originsByHost = byHost(publicOrigins(settings));

  /** A proxy may send our own address as Host, so that must lead to the public URL too. */
  function localOrigin(host: string, socket: Socket): string | undefined {
    const scheme = 'encrypted' in socket ? 'https' : 'http';
    return namesLoopback(host, socket) ? (settings.publicUrl ?? `${scheme}://${host}`) : undefined;
  }

  return async (c, next) => {
    const { headers, socket } = c.env.incoming;
    const forwarded = readForwarded(c.env.incoming, settings.trustedProxies);
    const host = headers.host?.toLowerCase() ?? '';
    const origin =
      forwarded.host && forwarded.host !== host
        ? originsByHost.get(forwarded.host)
        : (originsByHost.get(host) ?? localOrigin(host, socket));
    if (!origin) {
      return refuse(c, 403, 'forbidden', UNKNOWN_HOST);
    }
    if (forwarded.protocol === 'http' && origin.startsWith('https:')) {
      return refuse(c, 403, 'forbidden', PLAIN_HTTP);
    }
    c.set('origin', origin);
    c.set('clientAddress', forwarded.clientAddress ?? socket.remoteAddress ?? 'unknown');
    return next();
  };
}

/** Some proxies spell out a default port, and nginx's `$host` drops any. The exact form wins. */
function byHost(origins: readonly string[]): Map<string, string> {
  const urls = origins.map((origin) => new URL(origin));
  const spellings = [
    ({ host }: URL) => host,
    ({ hostname, port, protocol }: URL) =>
      `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`,
    ({ hostname }: URL) => hostname,
  ];
  const entries = spellings.flatMap((spell) =>
    urls.map((url) => [spell(url), url.origin] as const),
  );
  return new Map(entries.reverse());
}

function namesLoopback(host: string, { localAddress = '', localPort = 0 }: Socket): boolean {
  const isNamed = (name: string) => host === authority(name, localPort);
  return LOOPBACK_NAMES.some(isNamed) || (isNamed(localAddress) && isLoopback(localAddress));
}

export function authority(name: string, port: number): string {
  return name.includes(':') ? `[${name}]:${port}` : `${name}:${port}`;
}
