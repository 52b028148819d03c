import { once } from 'node:events';
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../host/host.ts';
import { SECOND } from '../pcp/time.ts';

const TIDY_INTERVAL = 50;

/** Takes a server out of service without failing a request. */
export class Shutdown {
  hasBegun = false;
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();

  constructor(private readonly host: Host) {}

  include(server: Server): void {
    this.#servers.push(server);
    server.on('connection', (socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
    });
  }

  async stop(): Promise<void> {
    const { settings, log } = this.host;
    this.hasBegun = true;
    log.info('stopping');
    // A load balancer needs a few probes to notice, and sends requests until then.
    await sleep(settings.drainSeconds * SECOND);

    // Again and again, since a connection is kept open after its last answer.
    const tidying = setInterval(() => this.#endWhatWouldLast(), TIDY_INTERVAL);
    const deadline = setTimeout(() => this.#cutOff(), settings.stopSeconds * SECOND);
    await Promise.all(this.#servers.map((server) => once(server.close(), 'close')));
    clearInterval(tidying);
    clearTimeout(deadline);
  }

  #endWhatWouldLast(): void {
    for (const stream of this.host.streams) {
      stream.end();
    }
    for (const server of this.#servers) {
      server.closeIdleConnections();
    }
    // Browsers open connections in advance, and Node does not count those as idle.
    for (const socket of this.#sockets) {
      if (socket.bytesRead === 0) {
        socket.destroy();
      }
    }
  }

  #cutOff(): void {
    this.host.log.warn({ connections: this.#sockets.size }, 'cut off requests that still ran');
    for (const socket of this.#sockets) {
      socket.destroy();
    }
  }
}
