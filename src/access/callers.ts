import type { Channel } from '../pcp/audit-entry.ts';
import { withImplied } from '../pcp/scopes.ts';
import type { Admission } from '../store/host/admissions.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import { type Caller, COMMAND_LINE, OPERATOR, type Scopes } from './caller.ts';
import type { Custody } from './custody.ts';
import { accessListOf, effectiveRights, effectiveScopes } from './rights.ts';

/** Scopes limit what a client may do for a person, not what that person may do. */
const ALL_SCOPES: Scopes = { has: () => true, some: () => true };

/** Pages name only their writer's client, which must not pass for a person. Filters ignore case. */
const IN_PERSON = [COMMAND_LINE, 'web'];

/** Works out what somebody may do, once the gate knows who they are. */
export class Callers {
  constructor(
    private readonly host: HostRecords,
    private readonly custody: Custody,
  ) {}

  /** Undefined for a management token, and for an agent that may no longer act for its human. */
  async ofGrant(admission: Admission, channel: Channel): Promise<Caller | undefined> {
    const { context, grant, isAdmin } = admission;
    if (grant.kind === 'management') {
      return undefined;
    }
    const { principal, onBehalfOf } = grant;
    if (onBehalfOf && !(await this.host.admissions.mayActFor(context.id, principal, onBehalfOf))) {
      return undefined;
    }
    const held = withImplied(admission.scopes);
    const scopes: Scopes = {
      has: (scope) => held.has(scope),
      some: (test) => [...held].some(test),
    };
    const name = grant.clientName;
    const client = IN_PERSON.includes(name.toLowerCase()) ? `${name} (client)` : name;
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

  async ofPerson(context: Context, principal: string, client: string): Promise<Caller> {
    const standing = await this.host.admissions.standingOf(context.id, principal);
    const isAdmin = standing?.isAdmin ?? false;
    const channel = 'management';
    return this.#withRights({ context, principal, isAdmin, client, channel, scopes: ALL_SCOPES });
  }

  async ofHost(context: Context): Promise<Caller> {
    return {
      context,
      principal: OPERATOR,
      isAdmin: false,
      client: COMMAND_LINE,
      channel: 'management',
      scopes: { has: () => false, some: () => false },
      rights: new Map(),
      keys: await this.custody.keysOf(context),
    };
  }

  async #withRights(who: Omit<Caller, 'rights' | 'keys'>): Promise<Caller> {
    const { context, principal, onBehalfOf, grant } = who;
    const accessLists = [await accessListOf(this.host, context, principal)];
    if (onBehalfOf) {
      accessLists.push(await accessListOf(this.host, context, onBehalfOf));
    }
    const scopes = effectiveScopes(who, accessLists);
    const rights = effectiveRights(context, accessLists, scopes, grant);
    return { ...who, scopes, rights, keys: await this.custody.keysOf(context) };
  }
}
