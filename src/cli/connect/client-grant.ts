import { hasUserKeys } from '../../access/custody.ts';
import { editGrant } from '../../people/grant-changes.ts';
import type { GrantView } from '../../people/grant-view.ts';
import { listGrants, revokeGrant } from '../../people/grants.ts';
import { allowStdioClient, findStdioGrant } from '../../people/stdio-grants.ts';
import { createToken, rotateToken } from '../../people/tokens.ts';
import { type Limits, setsLimits } from '../grant-limits.ts';
import type { Session } from '../session.ts';

/** The grant of an assistant on this computer. Under `user` custody it is a token of that name. */
export class ClientGrant {
  readonly isToken: boolean;
  #newToken: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly name: string,
  ) {
    this.isToken = hasUserKeys(session.context);
  }

  /** A grant that already has these scopes stays, so that a running assistant is not cut off. */
  async allow(scopes: string[] | undefined, limits: Limits): Promise<GrantView> {
    const { name, session } = this;
    const grant = await this.#inForce();
    const spell = (list: string[]) => [...new Set(list)].sort().join(' ');
    if (grant && !setsLimits(limits) && (!scopes || spell(scopes) === spell(grant.scopes))) {
      return grant;
    }
    if (!this.isToken) {
      return session.run(allowStdioClient, { name, scopes, ...limits });
    }
    return grant
      ? session.run(editGrant, { id: grant.id, scopes, ...limits })
      : this.#createToken(scopes, limits);
  }

  /** `known` if that is a token of this grant, or else a new one in place of any that is lost. */
  async token(known: unknown): Promise<string> {
    if (this.#newToken) {
      return this.#newToken;
    }
    const { host, run } = this.session;
    const id = (await this.#inForce())?.id;
    return typeof known === 'string' && id && (await host.gate.byToken(known))?.grant?.id === id
      ? known
      : (await run(rotateToken, { id })).token;
  }

  /** Gives whether there was a grant to revoke. */
  async revoke(): Promise<boolean> {
    const grant = await this.#inForce();
    if (grant) {
      await this.session.run(revokeGrant, { id: grant.id });
    }
    return grant !== undefined;
  }

  /** With no grant at all, the first start makes one. An ended grant is not made again. */
  async isBarred(): Promise<boolean> {
    const grant = this.isToken ? undefined : await this.#latest();
    return grant !== undefined && grant.status !== 'active';
  }

  /** What is not given stays as it last was, so that no conversion or revocation widens it. */
  async #createToken(scopes: string[] | undefined, limits: Limits): Promise<GrantView> {
    const last = await this.#latest();
    const { token, grant } = await this.session.run(createToken, {
      name: this.name,
      scopes: scopes ?? last?.scopes,
      toolset: last?.toolset,
      partitions: limits.partitions === undefined ? last?.partitions : limits.partitions,
      needs_review: limits.needs_review ?? last?.needs_review,
    });
    this.#newToken = token;
    return grant;
  }

  async #inForce(): Promise<GrantView | undefined> {
    const grant = await this.#latest();
    return grant?.status === 'active' ? grant : undefined;
  }

  /** The one in force, or else the last that there was. */
  async #latest(): Promise<GrantView | undefined> {
    const { host, context, run } = this.session;
    if (!this.isToken) {
      return (await run(findStdioGrant, { name: this.name })).grant;
    }
    const operator = await host.gate.operatorIn(context);
    const own = (await run(listGrants, { include_ended: true })).grants
      .filter(({ kind }) => kind === 'token' || kind === 'stdio')
      .filter(({ principal, client }) => principal === operator && client.name === this.name);
    return own.find(({ kind, status }) => kind === 'token' && status === 'active') ?? own.at(-1);
  }
}
