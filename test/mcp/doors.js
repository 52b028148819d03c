import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { asTokenHolder, serveOverStdio } from '../../src/mcp/stdio.ts';
import { listAudit } from '../../src/people/audit.ts';
import { connectOver, connectOverHttp, REVISIONS } from '../support/mcp-client.js';

/** The stdio door over pipes within this process, which spares each test a second. */
function pipeTo(host, token) {
  const input = new PassThrough();
  const output = new PassThrough();
  const served = serveOverStdio(host, asTokenHolder(host, token), {
    input,
    write: async (text) => void output.write(text),
  });
  return {
    async start() {
      createInterface({ input: output }).on('line', (line) => this.onmessage?.(JSON.parse(line)));
    },
    async send(message) {
      input.write(`${JSON.stringify(message)}\n`);
    },
    async close() {
      input.end();
      await served;
      this.onclose?.();
    },
  };
}

/** Each transport in each revision. Only `lasting` ones let the server speak first. */
export const DOORS = ['HTTP', 'stdio'].flatMap((transport) =>
  REVISIONS.map((revision) => ({
    name: `${transport} ${revision}`,
    transport,
    isModern: revision === REVISIONS[0],
    lasting: transport === 'stdio' || revision === REVISIONS[0],
    async connect(holdall, scopes, options) {
      const token = await holdall.newToken(scopes, options?.name);
      return transport === 'HTTP'
        ? connectOverHttp(holdall.url, token, { revision, ...options })
        : connectOver(pipeTo(holdall.host, token), { revision, ...options });
    },
  })),
);

/** The access log's entries whose action matches, oldest first. */
export async function logged(holdall, action) {
  const { entries } = await holdall.asOwner(listAudit, { limit: 100 });
  return entries.filter((entry) => action.test(entry.action)).reverse();
}
