import type { Command } from 'commander';
import type { Operation } from '../access/operation.ts';
import type { Host, Services } from '../host/host.ts';
import { readSettings } from '../host/settings.ts';
import type { Context } from '../store/host/contexts.ts';
import { UsageError } from './failure.ts';

/** One command's hold on the data. */
export interface Session {
  host: Host;
  context: Context;
  /** Runs an operation as the operator, through the same checks and log as any other door. */
  run<Input, Output>(
    operation: Operation<Input, Output, Services>,
    input?: object,
  ): Promise<Output>;
}

export async function withSession(
  command: Command,
  work: (session: Session) => Promise<void>,
): Promise<void> {
  const settings = readSettings(process.env);
  // Loaded here, so that help and mistyped commands do not wait for the database's libraries.
  const { openHost } = await import('../host/host.ts');
  const host = await openHost(settings);
  try {
    const handle: string | undefined = command.optsWithGlobals().context;
    const currentContext = () => findContext(host, handle);
    await work({
      host,
      context: await currentContext(),
      async run(operation, input = {}) {
        return host.runner.run(
          await host.gate.asOperator(await currentContext()),
          operation,
          input,
        );
      },
    });
  } finally {
    await host.close();
  }
}

async function findContext(host: Host, handle: string | undefined): Promise<Context> {
  const { contexts } = host.store.host;
  const context = await (handle === undefined
    ? contexts.byId(host.firstContextId)
    : contexts.byHandle(handle));
  if (!context) {
    const handles = (await contexts.all()).map((known) => known.handle).join(', ');
    throw new UsageError(
      `no context has that handle, or it is suspended. Give --context one of: ${handles}.`,
    );
  }
  return context;
}
