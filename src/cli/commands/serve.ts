import type { Command } from 'commander';
import { hasUserKeys } from '../../access/custody.ts';
import { DEFAULT_PORT, toListenAddress } from '../../host/network-settings.ts';
import { keepSweeping } from '../../host/retention.ts';
import { downloadModel } from '../model-download.ts';
import { wholeNumber } from '../options.ts';
import { print } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { stopRequested } from '../signals.ts';
import { welcome } from '../welcome.ts';

interface ServeOptions {
  port?: number;
  listen?: string;
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve MCP over HTTP, with sign-in and consent')
    .option('--port <number>', '0 takes any free port (default: 7420)', wholeNumber(0, 65_535))
    .option('--listen <address>', 'the IP address to listen on (default: loopback)', (text) =>
      toListenAddress(text, '--listen'),
    )
    .action((options: ServeOptions, command: Command) =>
      withSession(command, (session) => serve(session, options)),
    );
}

async function serve({ host, context }: Session, options: ServeOptions): Promise<void> {
  const stopped = stopRequested();
  const { listen } = await import('../../http/listen.ts');
  const { enrolmentLink } = await import('../../web/enrolment-link.ts');

  const listener = await listen(host, options.port ?? DEFAULT_PORT, options.listen);
  try {
    await print(
      welcome({
        origin: listener.origin,
        sockets: listener.sockets,
        handle: context.id === host.firstContextId ? undefined : context.handle,
        needsToken: hasUserKeys(context),
        enrolmentLink: await enrolmentLink(host, listener.origin),
        settings: host.settings,
      }),
    );
    host.search.keepUp();
    keepSweeping(host, stopped);
    void downloadModel(host.embedder, stopped);
    await stopped;
  } finally {
    await listener.close();
  }
}
