import { hashSecret } from '../keys/random.ts';
import type { Channel } from '../pcp/audit-entry.ts';
import { DEFAULT_PARTITION, type Right } from '../pcp/names.ts';
import { withImplied } from '../pcp/scopes.ts';
import type { Clock } from '../pcp/time.ts';
import type { Admission } from '../store/host/admissions.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import type { Caller, Scopes } from './caller.ts';
import type { Custody } from './custody.ts';

/** Scopes limit what a client may do for a person, not what that person may do. */
const ALL_SCOPES: Scopes = { has: () => true, some: () => true };

const SCOPE_OF_RIGHT: readonly [Right, string][] = [
  ['read', 'memory:read'],
  ['propose', 'memory:propose'],
  ['write', 'memory:write'],
];

/** Turns what a door was shown into a `Caller`. Each method gives undefined where it admits nobody. */
export class Gate {
  constructor(
    private readonly host: HostRecords,
    private readonly custody: Custody,
    private readonly clock: Clock,
  ) {}

  /** A personal or OAuth access token. The door checks that its context is the one addressed. */
  async byToken(token: string): Promise<Caller | undefined> {
    const admission = await this.host.admissions.byTokenHash(hashSecret(token), this.clock());
    return admission && this.#admit(admission, 'mcp');
  }

  /** A grant that the door has established by other means: stdio, an OAuth code, a refresh token. */
  async byGrant(grantId: string, channel: Channel): Promise<Caller | undefined> {
    const admission = await this.host.admissions.byGrantId(grantId, this.clock());
    return admission && this.#admit(admission, channel);
  }

  /** A person who is signed in with a browser. */
  async byAccount(accountId: string, context: Context): Promise<Caller | undefined> {
    const principal = await this.host.admissions.principalOf(accountId, context.id);
    return principal === undefined ? undefined : this.#admitPerson(context, principal, 'web');
  }

  /** Whoever runs the command line holds the data folder, and acts as the controller. */
  asOperator(context: Context): Promise<Caller> {
    return this.#admitPerson(context, context.controller, 'cli');
  }

  async #admit({ context, grant, scopes: granted }: Admission, channel: Channel): Promise<Caller> {
    const held = withImplied(granted);
    const scopes: Scopes = {
      has: (scope) => held.has(scope),
      some: (test) => [...held].some(test),
    };
    return {
      context,
      principal: grant.principal,
      client: grant.clientName,
      grant,
      channel,
      scopes,
      rights: rightsWithin(scopes),
      keys: await this.custody.keysOf(context),
    };
  }

  async #admitPerson(context: Context, principal: string, client: string): Promise<Caller> {
    return {
      context,
      principal,
      client,
      channel: 'management',
      scopes: ALL_SCOPES,
      rights: rightsWithin(ALL_SCOPES),
      keys: await this.custody.keysOf(context),
    };
  }
}

/** Without the partitions feature, every principal may use `default` (PCP §7.3). */
function rightsWithin(scopes: Scopes): Caller['rights'] {
  const rights = SCOPE_OF_RIGHT.filter(([, scope]) => scopes.has(scope)).map(([right]) => right);
  return new Map([[DEFAULT_PARTITION, new Set(rights)]]);
}
