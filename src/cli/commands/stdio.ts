import type { Command } from 'commander';
import { keepForgetting } from '../../host/forgetting.ts';
import { keepSweeping } from '../../host/retention.ts';
import { keepHeapLean } from '../lean-heap.ts';
import { downloadModel } from '../model-download.ts';
import { type Session, withSession } from '../session.ts';
import { stopRequested } from '../signals.ts';
import { writeResult } from '../stdout.ts';

export function addStdioCommand(program: Command): void {
  program
    .command('stdio')
    .description('serve MCP to the assistant that starts this command')
    .option('--client <name>', 'the name of its grant, unless HOLDALL_TOKEN picks one', 'stdio')
    .action(({ client }: { client: string }, command: Command) =>
      withSession(command, (session) => serve(session, client, command)),
    );
}

async function serve({ host, context }: Session, client: string, command: Command): Promise<void> {
  const { asStdioClient, asTokenHolder, serveOverStdio } = await import('../../mcp/stdio.ts');
  const { token } = host.settings;
  const authenticate = token
    ? asTokenHolder(host, token, command.optsWithGlobals().context ? context : undefined)
    : await asStdioClient(host, context, client);
  // An ended grant is reported now, on stderr, which assistants show when a server does not start.
  const { context: served } = await authenticate();

  const ended = Promise.race([
    serveOverStdio(host, authenticate, { input: process.stdin, write: writeResult }),
    stopRequested(),
  ]);
  keepHeapLean();
  const jobs = [keepSweeping(host, ended), keepForgetting(host, ended)];
  // One pass over any backlog. Dozens of these processes may be idle, so none keeps looking for more.
  void downloadModel(host.embedder, ended).then(() => host.search.pagesChanged(served));
  await ended;
  await Promise.all(jobs);
}
