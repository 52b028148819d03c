import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Host } from '../host/host.ts';
import { SetupError } from '../pcp/errors.ts';
import { SECOND } from '../pcp/time.ts';
import { createApp } from './app.ts';

export const DEFAULT_PORT = 7420;
const SHUTDOWN_GRACE = 2 * SECOND;

export interface Listener {
  /** The public URL, or else the loopback address with the port that was bound. */
  origin: string;
  port: number;
  addresses: string[];
  close(): Promise<void>;
}

/** Serves on loopback only (PCP §9.4). Port 0 takes any free port. */
export async function listen(host: Host, requestedPort: number): Promise<Listener> {
  const handle = getRequestListener(createApp(host).fetch);
  const ipv4 = await bind(handle, '127.0.0.1', requestedPort).catch((cause) => {
    throw new SetupError(explainBindFailure(cause.code, requestedPort), { cause });
  });
  const { port } = ipv4.address() as AddressInfo;
  // "localhost" may resolve to either address, and not every machine has IPv6.
  const ipv6 = await bind(handle, '::1', port).catch(() => undefined);
  const servers = ipv6 ? [ipv4, ipv6] : [ipv4];

  return {
    origin: host.settings.publicUrl ?? `http://localhost:${port}`,
    port,
    addresses: servers.map((server) => (server.address() as AddressInfo).address),
    async close() {
      await Promise.all(servers.map(stop));
    },
  };
}

async function bind(handle: RequestListener, address: string, port: number): Promise<Server> {
  const server = createServer(handle).listen(port, address);
  await once(server, 'listening');
  return server;
}

function explainBindFailure(code: string, port: number): string {
  return code === 'EADDRINUSE'
    ? `Port ${port} is in use. If Holdall is not already running there, pick another with --port.`
    : `Cannot listen on port ${port} (${code}). Pick another with --port.`;
}

/** Lets requests in flight finish, briefly. */
async function stop(server: Server): Promise<void> {
  const timer = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE);
  await once(server.close(), 'close');
  clearTimeout(timer);
}
