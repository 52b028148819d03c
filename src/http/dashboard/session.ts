import type { z } from 'zod';
import type { Caller } from '../../access/caller.ts';
import type { Host } from '../../host/host.ts';
import { endpointAt } from '../../pcp/discovery.ts';
import { standingOf, type standingSchema } from '../../people/me.ts';
import type { SiteContext } from '../../web/site.ts';
import { callersOf, Unauthenticated } from '../api/authenticate.ts';

export interface SessionContext extends z.infer<typeof standingSchema> {
  mcpUrl: string;
}

/** What the dashboard needs to know before it can call the management API. */
export interface Session {
  /** Absent for someone whom their organization's provider signed in. */
  accountName?: string;
  /** Whether they run this Holdall, and so have its command line and may create contexts. */
  isOperator: boolean;
  contexts: SessionContext[];
  formToken: string;
}

/** The contexts of the person at this browser. Undefined if nobody is signed in. */
export async function contextsAt(
  host: Host,
  c: SiteContext,
): Promise<SessionContext[] | undefined> {
  const describe = (caller: Caller): SessionContext => {
    const { id, handle } = caller.context;
    const base = id === host.firstContextId ? '/mcp' : `/c/${handle}`;
    return { ...standingOf(caller), mcpUrl: endpointAt(c.var.origin, base).mcp };
  };
  try {
    return (await callersOf(host, c)).map(describe);
  } catch (error) {
    if (error instanceof Unauthenticated) {
      return undefined;
    }
    throw error;
  }
}
