import type { McpServerFactory } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { hasUserKeys } from '../access/custody.ts';
import type { Host } from '../host/host.ts';
import { PcpError } from '../pcp/errors.ts';
import { findStdioGrant, recordStdioClient } from '../people/stdio-grants.ts';
import type { Context } from '../store/host/contexts.ts';
import type { Authenticate } from './requests.ts';
import { createMcpServer } from './server.ts';
import { ListeningTransport } from './subscriptions/over-stdio.ts';

export interface Pipes {
  input: AsyncIterable<Buffer>;
  write(text: string): Promise<void>;
}

/** Whoever can start the command holds the data folder, so a new client needs no consent screen. */
export async function asStdioClient(
  host: Host,
  context: Context,
  name: string,
): Promise<Authenticate> {
  const where = context.id === host.firstContextId ? '' : ` --context ${context.handle}`;
  if (hasUserKeys(context)) {
    refuse(
      `only a token opens this context. Set HOLDALL_TOKEN to one from: holdall token create NAME${where}`,
    );
  }
  const operator = await host.gate.asOperator(context);
  const { grant: known } = await host.runner.run(operator, findStdioGrant, { name });
  const grant = known ?? (await host.runner.run(operator, recordStdioClient, { name }));

  const refusal =
    `this client's grant was revoked. To allow it again, the owner runs: holdall grants allow ` +
    `${JSON.stringify(name)}${where}, and then restarts the client`;
  return async () => (await host.gate.byGrant(grant.id, 'mcp')) ?? refuse(refusal);
}

/** With `context`, a token of any other context is refused. */
export function asTokenHolder(host: Host, token: string, context?: Context): Authenticate {
  return async () => {
    const caller = await host.gate.byToken(token);
    return caller && (!context || caller.context.id === context.id)
      ? caller
      : refuse(
          'HOLDALL_TOKEN is unknown, expired, revoked or for another context. ' +
            'The owner makes a new one with: holdall token create NAME',
        );
  };
}

function refuse(message: string): never {
  throw new PcpError('forbidden', message);
}

/** Serves either MCP revision until the input ends. */
export async function serveOverStdio(
  host: Host,
  authenticate: Authenticate,
  pipes: Pipes,
): Promise<void> {
  const transport = new ListeningTransport(pipes.write, host, authenticate);
  const serverFor: McpServerFactory = ({ era }) =>
    createMcpServer(host, authenticate, {
      notifications: era === 'modern' ? 'listen' : 'legacy',
      canStream: true,
    });
  const connection = serveStdio(serverFor, {
    transport,
    onerror: (err) => host.log.warn({ err }, 'a stdio message was not served'),
  });
  try {
    await transport.serve(pipes.input);
  } finally {
    await connection.close();
  }
}
