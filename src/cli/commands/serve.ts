import type { Command } from 'commander';
import { hasUserKeys } from '../../access/custody.ts';
import { workInBackground } from '../../host/background.ts';
import type { Host } from '../../host/host.ts';
import { DEFAULT_PORT, toListenAddress } from '../../host/network-settings.ts';
import { saveServerPort } from '../../host/server-port.ts';
import { SECOND } from '../../pcp/time.ts';
import { keepHeapLean } from '../lean-heap.ts';
import { downloadModel } from '../model-download.ts';
import { wholeNumber } from '../options.ts';
import { print } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { stopRequested } from '../signals.ts';
import { welcome } from '../welcome.ts';

const CLOSING_SECONDS = 20;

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
  let background: Promise<void> | undefined;
  try {
    await saveServerPort(host.store, listener.port);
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
    background = workInBackground(host, stopped);
    keepHeapLean();
    void downloadModel(host.embedder, stopped);
    await stopped;
  } finally {
    setDeadline(host);
    await Promise.all([listener.close(), background]);
  }
}

/** Closing waits for the database, which may never answer. What was acknowledged is safe. */
function setDeadline({ settings, log }: Host): void {
  const seconds = settings.drainSeconds + settings.stopSeconds + CLOSING_SECONDS;
  setTimeout(() => {
    log.error({ seconds }, 'could not stop in time, and ends now');
    process.exit(1);
  }, seconds * SECOND).unref();
}
