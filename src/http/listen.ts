import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Host } from '../host/host.ts';
import { SetupError } from '../pcp/errors.ts';
import { SECOND } from '../pcp/time.ts';
import { createApp } from './app.ts';
import { Certificate } from './certificate.ts';
import { checkExposure } from './exposure.ts';
import { authority } from './host-guard.ts';
import { monitoringRoutes } from './monitoring/routes.ts';
import { Shutdown } from './shutdown.ts';

/** Longer than proxies keep an idle connection. Closing first would race their next request. */
const KEEP_ALIVE = 125 * SECOND;

export interface Listener {
  /** The public URL, or else the loopback address with the port that was bound. */
  origin: string;
  port: number;
  addresses: string[];
  /** Each address as a URL, which is what a proxy is pointed at. */
  sockets: string[];
  /** Resolves once the requests in flight are answered, or their time is up. */
  close(): Promise<void>;
}

/** Serves on loopback unless an address is chosen (PCP §9.4). Port 0 takes any free port. */
export async function listen(
  host: Host,
  requestedPort: number,
  address = host.settings.listenAddress,
): Promise<Listener> {
  checkExposure(host.settings, address);
  const certificate = Certificate.from(host.settings, host.log);
  const shutdown = new Shutdown(host);
  const app = createApp(host, await monitoringRoutes(host, shutdown));
  const handle = getRequestListener(app.fetch);

  async function bind(to: string, port: number): Promise<Server> {
    const server = certificate?.createServer(handle) ?? createServer(handle);
    server.keepAliveTimeout = KEEP_ALIVE;
    await once(server.listen(port, to), 'listening');
    shutdown.include(server);
    return server;
  }

  const first = await bind(address ?? '127.0.0.1', requestedPort).catch((cause) => {
    throw new SetupError(explainBindFailure(cause.code, requestedPort), { cause });
  });
  const { port } = first.address() as AddressInfo;
  // "localhost" may resolve to either address, and not every machine has IPv6.
  const second = address ? undefined : await bind('::1', port).catch(() => undefined);
  const servers = second ? [first, second] : [first];
  const addresses = servers.map((server) => (server.address() as AddressInfo).address);
  const urlOf = (name: string) => `${certificate ? 'https' : 'http'}://${authority(name, port)}`;
  const stopRenewing = certificate?.followRenewals();

  return {
    origin: host.settings.publicUrl ?? urlOf(address ?? 'localhost'),
    port,
    addresses,
    sockets: addresses.map(urlOf),
    async close() {
      stopRenewing?.();
      await shutdown.stop();
    },
  };
}

function explainBindFailure(code: string, port: number): string {
  if (code === 'EADDRNOTAVAIL') {
    return 'This machine has no such address. Correct --listen or HOLDALL_LISTEN.';
  }
  return code === 'EADDRINUSE'
    ? `Port ${port} is in use. If Holdall is not already running there, pick another with --port.`
    : `Cannot listen on port ${port} (${code}). Pick another with --port.`;
}
