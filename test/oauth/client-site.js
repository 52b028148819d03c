import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, createServer } from 'node:https';
import { onTestFinished } from 'vitest';
import { newCertificate } from '../support/certificate.js';

const HOSTNAME = 'app.example';

/**
 * A client's web site on loopback, and a `network` in which every name leads there. `pages` maps a
 * path to JSON, or to a function that answers. Nothing here can reach another machine.
 */
export async function startClientSite() {
  const { cert, key, ca } = newCertificate(HOSTNAME);
  const site = { pages: {}, visits: [], connections: 0 };
  const server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (req, res) => {
    site.visits.push(req.url);
    const page = site.pages[req.url];
    if (typeof page === 'function') {
      page(res);
    } else {
      res.writeHead(page ? 200 : 404).end(JSON.stringify(page));
    }
  });
  server.on('connection', () => site.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });

  const { port } = server.address();
  const network = {
    resolve: async () => [{ address: '127.0.0.1', family: 4 }],
    allows: (address) => address === '127.0.0.1',
    agent: new Agent({ ca }),
  };
  return Object.assign(site, { port, origin: `https://${HOSTNAME}:${port}`, network });
}
