import type { Command } from 'commander';
import type { Caller } from '../access/caller.ts';
import { hasUserKeys } from '../access/custody.ts';
import type { Operation } from '../access/operation.ts';
import type { Oversight } from '../access/progress.ts';
import type { Host, Services } from '../host/host.ts';
import { readSettings } from '../host/settings.ts';
import type { Opener } from '../keys/opener.ts';
import { PcpError } from '../pcp/errors.ts';
import type { Context } from '../store/host/contexts.ts';
import { inContext } from './advice.ts';
import { UsageError } from './failure.ts';
import { requirePassphrase } from './passphrase.ts';

/** One command's hold on the data. */
export interface Session {
  host: Host;
  context: Context;
  /** Runs an operation as the operator, through the same checks and log as any other door. */
  run<Input, Output>(
    operation: Operation<Input, Output, Services>,
    input?: object,
    oversight?: Oversight,
  ): Promise<Output>;
  /** The operator with the context's keys. Under `user` custody it asks for a passphrase, once. */
  caller(passphrase?: string): Promise<Caller>;
  /** The same hold on another context. */
  at(handle: string): Promise<Session>;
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
    const session = await sessionAt(host, command.optsWithGlobals().context);
    await work(session).catch((error: unknown) => {
      if (error instanceof UsageError || error instanceof PcpError) {
        error.message = inContext(session, error.message);
      }
      throw error;
    });
  } finally {
    await host.close();
  }
}

/** False where an operation that needs the keys would find nobody to ask for a passphrase. */
export function canUnlock(context: Context): boolean {
  return !hasUserKeys(context) || Boolean(process.env.HOLDALL_PASSPHRASE || process.stdin.isTTY);
}

async function sessionAt(host: Host, handle: string | undefined): Promise<Session> {
  const operator = async () => host.gate.asOperator(await findContext(host, handle));
  let opener: Opener | undefined;

  async function caller(passphrase?: string): Promise<Caller> {
    const found = await operator();
    if (!found.keys.lockedBecause) {
      return found;
    }
    opener ??= await askForOpener(host, found, passphrase);
    return (await host.gate.unlock(found, opener)) ?? found;
  }

  return {
    host,
    context: await findContext(host, handle),
    caller,
    async run(operation, input = {}, oversight = undefined) {
      const who = await (operation.worksLocked && !opener ? operator() : caller());
      return host.runner.run(who, operation, input, oversight);
    },
    at: (other) => sessionAt(host, other),
  };
}

async function askForOpener(host: Host, caller: Caller, given?: string): Promise<Opener> {
  const question = `The passphrase or recovery key of ${caller.context.handle}`;
  const { openerOfTyped } = await import('../custody/unlock.ts');
  return openerOfTyped(host, caller, given ?? (await requirePassphrase(question)));
}

async function findContext(host: Host, handle: string | undefined): Promise<Context> {
  const { contexts } = host.store.host;
  const context = await (handle === undefined
    ? contexts.byId(host.firstContextId)
    : contexts.byHandle(handle.toLowerCase().replaceAll(' ', '-')));
  if (!context) {
    const handles = (await contexts.all()).map((known) => known.handle).join(', ');
    throw new UsageError(
      `no context has that handle, or it is suspended. Give one of: ${handles}.`,
    );
  }
  return context;
}
