import { z } from 'zod';
import { OPERATOR } from '../access/caller.ts';
import { type Admit, defineOperation } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import type { Context } from '../store/host/contexts.ts';
import { issueRecoveryLink } from './accounts.ts';
import type { Hosting } from './contexts.ts';
import { endContext } from './end-context.ts';
import { auditMember } from './members/roll.ts';

export interface HostedContext {
  handle: string;
  kind: Context['kind'];
  status: 'active' | 'suspended';
  /** Whether the command line acts as its controller. */
  yours: boolean;
}

const hostOnly: Admit = ({ principal, grant }) =>
  principal === OPERATOR && !grant
    ? undefined
    : new PcpError('forbidden', "only the host's operator can do this");

function suspension(action: string, isSuspended: boolean) {
  return defineOperation({
    action,
    input: z.object({}),
    output: z.object({}),
    admit: hostOnly,
    worksLocked: true,
    categories: ['principal'],
    async run(call) {
      await call.commit(({ control }) => control.setSuspended(isSuspended));
      return {};
    },
  });
}

const suspend = suspension('context.suspend', true);
const resume = suspension('context.resume', false);

const startMembersRecovery = defineOperation({
  action: 'account.start_recovery',
  input: z.object({ account_id: z.string() }),
  output: z.object({ name: z.string(), path: z.string() }),
  admit: hostOnly,
  worksLocked: true,
  categories: ['principal'],
  run(call, { account_id }) {
    return call.commit(async ({ accounts }) => {
      const account = (await accounts.all()).find(({ id }) => id === account_id);
      if (!account) {
        throw noSuchAccount();
      }
      auditMember(call, account.principal);
      return issueRecoveryLink(call, account);
    });
  },
});

export async function listContexts({ store, gate }: Hosting): Promise<HostedContext[]> {
  const listed: HostedContext[] = [];
  for (const { context, isSuspended } of await store.host.contexts.withSuspended()) {
    listed.push({
      handle: context.handle,
      kind: context.kind,
      status: isSuspended ? 'suspended' : 'active',
      yours: (await gate.operatorIn(context)) !== undefined,
    });
  }
  return listed;
}

export async function suspendContext(hosting: Hosting, handle: string): Promise<void> {
  const context = await furtherContext(hosting, handle);
  await hosting.runner.run(await hosting.gate.asHost(context), suspend, {});
}

export async function resumeContext(hosting: Hosting, handle: string): Promise<void> {
  const context = await furtherContext(hosting, handle);
  await hosting.runner.run(await hosting.gate.asHost(context), resume, {});
}

/** Its access log goes with it, so the server's log is the only record. */
export async function deleteContext(hosting: Hosting, handle: string): Promise<void> {
  const context = await furtherContext(hosting, handle);
  // First, so that no new request adds to the log while it is being removed.
  await suspendContext(hosting, handle);
  await endContext(hosting, context);
  await hosting.store.scrub();
  hosting.log.warn({ principal: OPERATOR, context: context.id }, 'deleted a context');
}

/**
 * An account opens all of a person's contexts, so no controller may reset one. The operator can,
 * and the person's own log shows it.
 */
export async function startRecoveryOf(
  { store, gate, runner }: Hosting,
  name: string,
): Promise<{ name: string; path: string }> {
  const { accounts, contexts } = store.host;
  const account = await accounts.byName(name);
  const homeId = account && (await accounts.homeContextId(account.id));
  const home = homeId && (await contexts.byId(homeId));
  if (!account || !home) {
    throw noSuchAccount();
  }
  return runner.run(await gate.asHost(home), startMembersRecovery, { account_id: account.id });
}

function noSuchAccount(): PcpError {
  return new PcpError('not_found', 'no active member of any context has that account name');
}

async function furtherContext({ store, firstContextId }: Hosting, handle: string) {
  const all = await store.host.contexts.withSuspended();
  const context = all.find((hosted) => hosted.context.handle === handle)?.context;
  if (!context) {
    throw new PcpError('not_found', 'no context has that handle; see "holdall context list"');
  }
  if (context.id === firstContextId) {
    throw new PcpError('conflict', "the first context holds the operator's account, so it stays");
  }
  return context;
}
