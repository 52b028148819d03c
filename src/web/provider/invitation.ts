import type { Host } from '../../host/host.ts';
import { hashSecret } from '../../keys/random.ts';
import { PcpError } from '../../pcp/errors.ts';
import { joinThroughProvider } from '../../people/provider/join.ts';
import type { Provider } from '../../store/host/providers.ts';
import { deadLink } from '../invitation-routes.tsx';
import { PageError } from '../page-routes.tsx';

/** A provider vouches only in its own context, so an invitation to another counts as dead. */
export async function acceptThroughProvider(
  host: Host,
  provider: Provider,
  key: string,
  subject: string,
): Promise<void> {
  const { enrolmentLinks, contexts } = host.store.host;
  const link = await enrolmentLinks.find(hashSecret(key), host.clock());
  const context = link?.contextId === provider.contextId && (await contexts.byId(link.contextId));
  const caller = context && (await host.gate.byPrincipal(context, link.principal));
  if (!caller) {
    throw deadLink();
  }
  try {
    await host.runner.run(caller, joinThroughProvider, { key, provider_id: provider.id, subject });
  } catch (error) {
    const code = error instanceof PcpError && error.code;
    if (code === 'conflict') {
      const advice = 'The invitation is for somebody else, and still works for them.';
      throw new PageError(409, 'You are a member already', advice);
    }
    throw code === 'not_found' ? deadLink() : error;
  }
}
