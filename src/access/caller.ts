import type { Keyring } from '../keys/keyring.ts';
import type { Channel } from '../pcp/audit-entry.ts';
import { PcpError } from '../pcp/errors.ts';
import { authorKeyOf } from '../pcp/page-summary.ts';
import type { Right } from '../pcp/rights.ts';
import type { ContextBinding, Visibility } from '../store/context/binding.ts';
import type { Grant } from '../store/context/grants.ts';
import type { Context } from '../store/host/contexts.ts';

export interface Scopes {
  has(scope: string): boolean;
  some(test: (scope: string) => boolean): boolean;
}

/** Who is asking, and everything that they may do. Built afresh for every request. */
export interface Caller {
  context: Context;
  principal: string;
  /** The human for whom an agent is acting. Only its grant can say so (PCP §7.4). */
  onBehalfOf?: string;
  /** Whether the principal acts for the organization that controls the context. */
  isAdmin: boolean;
  /** Stamped on pages and audit entries. */
  client: string;
  /** Absent when a person acts directly, at the command line or signed in. */
  grant?: Grant;
  /** Set when a script acts as the person. It limits nothing, so it is not their `grant`. */
  managementToken?: Grant;
  /** Set where the organization's provider vouched for the person. It opens no account. */
  viaProvider?: true;
  channel: Channel;
  /** Where an MCP request arrived over HTTP, for a link in its answer. */
  origin?: string;
  scopes: Scopes;
  /** Per partition: the access list, cut down to the scopes (PCP §7.3). */
  rights: ReadonlyMap<string, ReadonlySet<Right>>;
  keys: Keyring;
  /** Only when narrowed: whose proposals it sees as their author, in place of its own. */
  seesAsAuthor?: string;
}

/** A controller's powers reach the whole context, so a grant narrowed to some buckets has none. */
export function isController({ principal, context, isAdmin, grant }: Caller): boolean {
  return (isAdmin || principal === context.controller) && !grant?.partitions;
}

/** Whoever runs the host, in a context that is not theirs. */
export const OPERATOR = 'service:operator';

export const COMMAND_LINE = 'cli';

export function isAtCommandLine({ client, grant }: Caller): boolean {
  return client === COMMAND_LINE && !grant;
}

export function isInBrowser({ client, grant }: Caller): boolean {
  return client === 'web' && !grant;
}

export function mayReachWholeContext(caller: Caller): boolean {
  const { scopes } = caller;
  return isController(caller) && scopes.has('memory:read') && scopes.has('memory.sensitive:read');
}

export function hasRight(caller: Caller, partition: string, right: Right): boolean {
  return caller.rights.get(partition)?.has(right) ?? false;
}

/** No author has this key, since a principal has a colon. */
const NO_AUTHOR = 'nobody';

function authorOf({ principal, onBehalfOf }: Caller): string {
  return authorKeyOf({ principal, on_behalf_of: onBehalfOf });
}

/** The caller, with only those of its scopes and rights that `other` has too. */
export function narrowed(caller: Caller, other: Caller): Caller {
  const scopes: Scopes = {
    has: (scope) => caller.scopes.has(scope) && other.scopes.has(scope),
    some: (test) => other.scopes.some((scope) => caller.scopes.has(scope) && test(scope)),
  };
  const rights = new Map<string, Set<Right>>();
  for (const [partition, held] of other.rights) {
    const shared = [...held].filter((right) => hasRight(caller, partition, right));
    if (shared.length > 0) {
      rights.set(partition, new Set(shared));
    }
  }
  const seesTheirs =
    authorOf(other) === authorOf(caller) ||
    [...rights.keys()].every((partition) => hasRight(caller, partition, 'review'));
  return { ...caller, scopes, rights, seesAsAuthor: seesTheirs ? authorOf(other) : NO_AUTHOR };
}

export function visibilityOf(caller: Caller): Visibility {
  const partitions = [...caller.rights.keys()].filter((name) => hasRight(caller, name, 'read'));
  return {
    partitions,
    sensitive: caller.scopes.has('memory.sensitive:read'),
    reviewed: partitions.filter((name) => hasRight(caller, name, 'review')),
    author: caller.seesAsAuthor ?? authorOf(caller),
  };
}

export function bindingOf(caller: Caller, now: number): ContextBinding {
  const { id: contextId, keyGeneration } = caller.context;
  return { contextId, keys: caller.keys, keyGeneration, visibility: visibilityOf(caller), now };
}

export function lacksScopes(requiredScopes: readonly string[]): PcpError {
  return new PcpError(
    'forbidden',
    `this call needs ${requiredScopes.join(' and ')}; the owner can approve this client with that`,
    { requiredScopes },
  );
}

/** For a scope that only some arguments need. What a call always needs is declared on it. */
export function requireScope(caller: Caller, scope: string): void {
  if (!caller.scopes.has(scope)) {
    throw lacksScopes([scope]);
  }
}
