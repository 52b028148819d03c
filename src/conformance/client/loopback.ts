import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Listener {
  server: Server;
  port: number;
  close(): void;
}

/** A port of our own: the only address on this machine that a server is ever told of. */
export async function listenOnLoopback(): Promise<Listener> {
  const server = createServer((_, response) => {
    response.setHeader('content-type', 'text/plain').end('Done. Go back to the terminal.');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { server, port, close: () => server.close().closeAllConnections() };
}
