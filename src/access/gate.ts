import { hashSecret } from '../keys/random.ts';
import type { Channel } from '../pcp/audit-entry.ts';
import { withImplied } from '../pcp/scopes.ts';
import type { Clock } from '../pcp/time.ts';
import type { Admission } from '../store/host/admissions.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import type { Caller, Scopes } from './caller.ts';
import type { Custody } from './custody.ts';
import { accessListOf, effectiveRights } from './rights.ts';

/** Scopes limit what a client may do for a person, not what that person may do. */
const ALL_SCOPES: Scopes = { has: () => true, some: () => true };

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

  async #admit(admission: Admission, channel: Channel): Promise<Caller | undefined> {
    const { context, grant, isAdmin } = admission;
    const { principal, onBehalfOf } = grant;
    if (onBehalfOf && !(await this.host.admissions.mayActFor(context.id, principal, onBehalfOf))) {
      return undefined;
    }
    const held = withImplied(admission.scopes);
    const scopes: Scopes = {
      has: (scope) => held.has(scope),
      some: (test) => [...held].some(test),
    };
    const client = grant.clientName;
    return this.#withRights({
      context,
      principal,
      onBehalfOf,
      isAdmin,
      client,
      grant,
      channel,
      scopes,
    });
  }

  async #admitPerson(context: Context, principal: string, client: string): Promise<Caller> {
    const standing = await this.host.admissions.standingOf(context.id, principal);
    const isAdmin = standing?.isAdmin ?? false;
    const channel = 'management';
    return this.#withRights({ context, principal, isAdmin, client, channel, scopes: ALL_SCOPES });
  }

  async #withRights(who: Omit<Caller, 'rights' | 'keys'>): Promise<Caller> {
    const { context, principal, onBehalfOf, scopes, grant } = who;
    const accessLists = [await accessListOf(this.host, context, principal)];
    if (onBehalfOf) {
      accessLists.push(await accessListOf(this.host, context, onBehalfOf));
    }
    const rights = effectiveRights(context, accessLists, scopes, grant);
    return { ...who, rights, keys: await this.custody.keysOf(context) };
  }
}
