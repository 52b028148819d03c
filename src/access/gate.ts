import { Opener } from '../keys/opener.ts';
import { hashSecret } from '../keys/random.ts';
import type { Channel } from '../pcp/audit-entry.ts';
import { PcpError } from '../pcp/errors.ts';
import { withImplied } from '../pcp/scopes.ts';
import type { Clock } from '../pcp/time.ts';
import type { Admission } from '../store/host/admissions.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import type { LinkedMember, Provider } from '../store/host/providers.ts';
import type { SlotKind } from '../store/keys/slots.ts';
import { type Caller, COMMAND_LINE, OPERATOR, type Scopes } from './caller.ts';
import { type Custody, hasUserKeys } from './custody.ts';
import { accessListOf, effectiveRights, effectiveScopes } from './rights.ts';

/** Scopes limit what a client may do for a person, not what that person may do. */
const ALL_SCOPES: Scopes = { has: () => true, some: () => true };

export const SIGN_IN_SERVICE = 'service:sign-in';

/**
 * Turns what a door was shown into a `Caller`. Each method gives undefined where it admits nobody.
 * Under `user` custody only a token brings keys along; any other caller starts locked.
 */
export class Gate {
  constructor(
    private readonly host: HostRecords,
    private readonly custody: Custody,
    private readonly clock: Clock,
  ) {}

  /** A personal or OAuth access token. The door checks that its context is the one addressed. */
  async byToken(token: string): Promise<Caller | undefined> {
    const admission = await this.host.admissions.byTokenHash(hashSecret(token), this.clock());
    const caller = admission && (await this.#admit(admission, 'mcp'));
    return caller && this.#withKeysOfToken(caller, token);
  }

  /**
   * The same caller with the keys that one of their secrets opens. Undefined if it opens none.
   * Give `kind` where any text can be sent, or an assistant's token would pass for a person's secret.
   */
  async unlock(
    caller: Caller,
    secret: string | Opener,
    kind?: SlotKind,
  ): Promise<Caller | undefined> {
    const { context, principal } = caller;
    if (!hasUserKeys(context)) {
      return caller;
    }
    const opener = typeof secret === 'string' ? Opener.of(context.id, secret) : secret;
    const keys = await this.custody.unlock(context, principal, opener, kind);
    return keys && { ...caller, keys };
  }

  /** A browser that an organization's provider signed in. It names no account and one context. */
  async byProviderSignIn(hash: string, context: Context): Promise<Caller | undefined> {
    const member = await this.host.providers.memberBySignIn(context.id, hash, this.clock());
    return member && this.#admitLinked(context, member, 'web');
  }

  /** A subject for whom the door has checked the provider's signature. */
  async bySubject(
    context: Context,
    provider: Provider,
    subject: string,
    client: string,
  ): Promise<Caller | undefined> {
    const member = await this.host.providers.memberBySubject(provider, subject);
    return member && this.#admitLinked(context, member, client);
  }

  /** The server, while it does not know yet whom a provider vouches for. It can read no page. */
  async asSignInService(context: Context): Promise<Caller> {
    return { ...(await this.asHost(context)), principal: SIGN_IN_SERVICE, client: 'web' };
  }

  /** A job of the server's own. It has no right on any page either. */
  async asService(context: Context, principal: string): Promise<Caller> {
    return { ...(await this.asHost(context)), principal, client: 'holdall', channel: 'system' };
  }

  /** A grant that the door has established by other means: stdio, an OAuth code, a refresh token. */
  async byGrant(grantId: string, channel: Channel): Promise<Caller | undefined> {
    const admission = await this.host.admissions.byGrantId(grantId, this.clock());
    return admission && this.#admit(admission, channel);
  }

  /** A person's script. Its name is prefixed, so that it cannot pass for the command line. */
  async byManagementToken(token: string): Promise<Caller | undefined> {
    const admission = await this.host.admissions.byTokenHash(hashSecret(token), this.clock());
    if (admission?.grant.kind !== 'management') {
      return undefined;
    }
    const { context, grant } = admission;
    const person = await this.#admitPerson(context, grant.principal, `api:${grant.clientName}`);
    return this.#withKeysOfToken({ ...person, managementToken: grant }, token);
  }

  /** A person who is signed in with a browser. */
  async byAccount(accountId: string, context: Context): Promise<Caller | undefined> {
    const principal = await this.host.admissions.principalOf(accountId, context.id);
    return principal === undefined ? undefined : this.#admitPerson(context, principal, 'web');
  }

  /** A person whom the door has identified by other means, such as an invitation. */
  async byPrincipal(context: Context, principal: string): Promise<Caller | undefined> {
    const standing = await this.host.admissions.standingOf(context.id, principal);
    return standing && this.#admitPerson(context, principal, 'web');
  }

  /** The command line, in a context that is the operator's own, their organization's or nobody's. */
  async asOperator(context: Context): Promise<Caller> {
    const principal = await this.operatorIn(context);
    if (principal === undefined) {
      const powers = 'the operator can only suspend, resume or delete it';
      throw new PcpError('forbidden', `that context is somebody else's; ${powers}`);
    }
    return this.#admitPerson(context, principal, COMMAND_LINE);
  }

  /** The principal through which the operator has a controller's powers there, if any. */
  async operatorIn(context: Context): Promise<string | undefined> {
    const stewards = await this.host.admissions.stewardsOf(context);
    const operatorId = await this.host.accounts.operatorId();
    const own = stewards.find(({ isFounder, accountId }) =>
      accountId === null ? isFounder : accountId === operatorId,
    );
    const isClaimed = stewards.some(({ accountId, subject }) => (accountId ?? subject) !== null);
    return (own ?? (isClaimed ? undefined : stewards[0]))?.id;
  }

  /** The operator as the host, who has no scope and no right on any page. */
  async asHost(context: Context): Promise<Caller> {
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

  /** A token that can never unlock admits nobody, since a new one mends that (PCP §9.1.5). */
  async #withKeysOfToken(caller: Caller, token: string): Promise<Caller | undefined> {
    return caller.context.isLocked
      ? { ...caller, keys: await this.custody.suspendedKeysOf(caller.context) }
      : this.unlock(caller, token);
  }

  async #admit(admission: Admission, channel: Channel): Promise<Caller | undefined> {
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

  async #admitLinked(context: Context, member: LinkedMember, client: string): Promise<Caller> {
    return { ...(await this.#admitPerson(context, member.principal, client)), viaProvider: true };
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
