import { Opener } from '../keys/opener.ts';
import { hashSecret } from '../keys/random.ts';
import type { Channel } from '../pcp/audit-entry.ts';
import { PcpError } from '../pcp/errors.ts';
import type { Clock } from '../pcp/time.ts';
import { isScimToken } from '../store/context/grants.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import type { LinkedMember, Provider } from '../store/host/providers.ts';
import type { SlotKind } from '../store/keys/slots.ts';
import { type Caller, COMMAND_LINE } from './caller.ts';
import { Callers } from './callers.ts';
import { type Custody, forgetSoon, hasUserKeys } from './custody.ts';

export const SIGN_IN_SERVICE = 'service:sign-in';

/**
 * Turns what a door was shown into a `Caller`. Each method gives undefined where it admits nobody.
 * Under `user` custody only a token brings keys along; any other caller starts locked.
 */
export class Gate {
  readonly #callers: Callers;

  constructor(
    private readonly host: HostRecords,
    private readonly custody: Custody,
    private readonly clock: Clock,
  ) {
    this.#callers = new Callers(host, custody);
  }

  /** A personal or OAuth access token. The door checks that its context is the one addressed. */
  async byToken(token: string): Promise<Caller | undefined> {
    const admission = await this.host.admissions.byTokenHash(hashSecret(token), this.clock());
    const caller = admission && (await this.#callers.ofGrant(admission, 'mcp'));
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
    // Here too, since a request such as a ping runs no operation.
    const keys = await this.custody
      .unlock(context, principal, opener, kind)
      .finally(() => forgetSoon(caller));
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
    return admission && this.#callers.ofGrant(admission, channel);
  }

  /** A person's script. Its name is prefixed, so that it cannot pass for the command line. */
  async byManagementToken(token: string): Promise<Caller | undefined> {
    const admission = await this.host.admissions.byTokenHash(hashSecret(token), this.clock());
    if (admission?.grant.kind !== 'management' || isScimToken(admission.grant)) {
      return undefined;
    }
    const { context, grant } = admission;
    const person = await this.#callers.ofPerson(
      context,
      grant.principal,
      `api:${grant.clientName}`,
    );
    return this.#withKeysOfToken({ ...person, managementToken: grant }, token);
  }

  /** An organization's provider, in the name of the admin who gave it the token. It can read no page. */
  async byScimToken(token: string): Promise<Caller | undefined> {
    const admission = await this.host.admissions.byTokenHash(hashSecret(token), this.clock());
    if (!admission || !isScimToken(admission.grant)) {
      return undefined;
    }
    const { context, grant, isAdmin } = admission;
    const { principal, clientName } = grant;
    const client = `scim:${clientName}`;
    return { ...(await this.asHost(context)), principal, isAdmin, client, managementToken: grant };
  }

  /** A person who is signed in with a browser. */
  async byAccount(accountId: string, context: Context): Promise<Caller | undefined> {
    const principal = await this.host.admissions.principalOf(accountId, context.id);
    return principal === undefined ? undefined : this.#callers.ofPerson(context, principal, 'web');
  }

  /** A person whom the door has identified by other means, such as an invitation. */
  async byPrincipal(context: Context, principal: string): Promise<Caller | undefined> {
    const standing = await this.host.admissions.standingOf(context.id, principal);
    return standing && this.#callers.ofPerson(context, principal, 'web');
  }

  /** The command line, in a context that is the operator's own, their organization's or nobody's. */
  async asOperator(context: Context): Promise<Caller> {
    const principal = await this.operatorIn(context);
    if (principal === undefined) {
      const powers = 'the operator can only suspend, resume or delete it';
      throw new PcpError('forbidden', `that context is somebody else's; ${powers}`);
    }
    return this.#callers.ofPerson(context, principal, COMMAND_LINE);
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
  asHost(context: Context): Promise<Caller> {
    return this.#callers.ofHost(context);
  }

  async #admitLinked(context: Context, member: LinkedMember, client: string): Promise<Caller> {
    const person = await this.#callers.ofPerson(context, member.principal, client);
    return { ...person, viaProvider: true };
  }

  /** A token that can never unlock admits nobody, since a new one mends that (PCP §9.1.5). */
  async #withKeysOfToken(caller: Caller, token: string): Promise<Caller | undefined> {
    return caller.context.isLocked
      ? { ...caller, keys: await this.custody.suspendedKeysOf(caller.context) }
      : this.unlock(caller, token);
  }
}
