import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { refreshTools } from '../../connections/approvals.ts';
import { beginSignIn, finishSignIn, SIGN_IN_TIME } from '../../connections/sign-in.ts';
import { UsageError } from '../failure.ts';
import { wholeNumber } from '../options.ts';
import { print, say } from '../output.ts';
import { withSession } from '../session.ts';
import { readText } from '../text-input.ts';
import { nextStep } from './views.ts';

interface LoginOptions {
  scope?: string;
  clientId?: string;
  secretFile?: string;
  port?: number;
}

export function addLoginCommand(connection: Command): void {
  connection
    .command('login <id>')
    .description('sign in to its server with OAuth, in a browser')
    .option('--scope <scopes>', "that server's scopes (default: those it asks for)")
    .option('--client-id <id>', 'for a server that does not register clients by itself')
    .option('--secret-file <file>', "a file with that client's secret")
    .option('--port <number>', 'come back to http://127.0.0.1:PORT/callback', wholeNumber(1, 65535))
    .action((id: string, options: LoginOptions, command: Command) =>
      withSession(command, async (session) => {
        const server = createServer().listen(options.port ?? 0, '127.0.0.1');
        await once(server, 'listening');
        try {
          const { port } = server.address() as AddressInfo;
          const { authorization_url } = await session.run(beginSignIn, {
            id,
            redirect_uri: `http://127.0.0.1:${port}/callback`,
            scope: options.scope,
            client_id: options.clientId,
            client_secret: options.secretFile && (await readText(options.secretFile)).trim(),
          });
          const answer = answerTo(new URL(authorization_url), server);
          say(
            'Open this in a browser. On another machine, paste here the address that it ends at.',
          );
          await print(authorization_url);
          const { code, state, iss, error = 'no code' } = await answer;
          if (!code) {
            throw new UsageError(`the server did not sign you in (${error}). Nothing was changed.`);
          }
          await session.run(finishSignIn, { id, code, state, iss });
        } finally {
          server.close().closeAllConnections();
        }
        say(`Signed in to ${id}. ${nextStep(session, await session.run(refreshTools, { id }))}`);
      }),
    );
}

/** The query that the browser comes back with, whether it arrives or is pasted. */
function answerTo(request: URL, server: Server): Promise<Record<string, string>> {
  const pasted = createInterface({ input: process.stdin });
  return new Promise<Record<string, string>>((resolve, reject) => {
    function accept(address: string): boolean {
      const query = new URLSearchParams(/\?([^#\s]*)/.exec(address)?.[1]);
      const isOurs = query.get('state') === request.searchParams.get('state');
      if (isOurs) {
        resolve(Object.fromEntries(query));
      }
      return isOurs;
    }

    server.on('request', ({ url = '' }, response) => {
      const isOurs = accept(url);
      response.writeHead(isOurs ? 200 : 404, { 'content-type': 'text/plain' });
      response.end(isOurs ? 'You can close this page, and go back to the terminal.' : '');
    });
    pasted.on('line', (line) => accept(line) || say('That is not where this sign-in ended.'));
    const late = new UsageError('nobody signed in in time. Run this again.');
    setTimeout(reject, SIGN_IN_TIME, late).unref();
  }).finally(() => pasted.close());
}
