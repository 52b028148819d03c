import type { Command } from 'commander';
import { downloadModel } from '../model-download.ts';
import { wholeNumber } from '../options.ts';
import { print } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { stopRequested } from '../signals.ts';
import { welcome } from '../welcome.ts';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve MCP over HTTP, with sign-in and consent')
    .option('--port <number>', '0 takes any free port (default: 7420)', wholeNumber(0, 65_535))
    .action(({ port }: { port?: number }, command: Command) =>
      withSession(command, (session) => serve(session, port)),
    );
}

async function serve({ host, context }: Session, port: number | undefined): Promise<void> {
  const stopped = stopRequested();
  const { DEFAULT_PORT, listen } = await import('../../http/listen.ts');
  const { enrolmentLink } = await import('../../web/enrolment-link.ts');

  const listener = await listen(host, port ?? DEFAULT_PORT);
  try {
    await print(
      welcome({
        origin: listener.origin,
        handle: context.id === host.firstContextId ? undefined : context.handle,
        enrolmentLink: await enrolmentLink(host, listener.origin),
        settings: host.settings,
      }),
    );
    host.search.keepUp();
    void downloadModel(host.embedder, stopped);
    await stopped;
  } finally {
    await listener.close();
  }
}
