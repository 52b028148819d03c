import type { Context } from '../store/host/contexts.ts';
import type { Hosting } from './contexts.ts';

/**
 * Removes a context with its keys, grants and log, and counts the rows that are still there.
 * The first one is the host's home, so an empty one with new keys takes its place.
 */
export function endContext(
  hosting: Pick<Hosting, 'store' | 'custody' | 'firstContextId'>,
  context: Context,
): Promise<Record<string, number>> {
  return hosting.store.writeHost(async (host) => {
    const stewards = await host.admissions.stewardsOf(context);
    const accountId = stewards.find(({ id }) => id === context.controller)?.accountId ?? undefined;
    const epoch = await host.contextRemoval.remove(context.id);
    const residue = await host.contextRemoval.countRows(context.id);
    if (context.id === hosting.firstContextId) {
      const { id, handle, kind, controller } = context;
      const successor = { id, handle, kind, controller, founder: { accountId } };
      // A later epoch makes every process drop the old keys and index.
      const fresh = {
        ...successor,

        epoch: epoch + 1,
        keyGeneration: context.keyGeneration + 1,
      } as const;
      await hosting.custody.createContext(host, fresh);
    } else if (accountId && context.kind === 'personal') {
      await host.accounts.removeIfUnbound(accountId);
    }
    hosting.custody.forget(context);
    return residue;
  });
}
