import { Caller } from './client/caller.ts';
import type { Http, Reply } from './client/http.ts';
import type { Target } from './client/locate.ts';
import { type Listener, listenOnLoopback } from './client/loopback.ts';
import { Mcp } from './client/mcp.ts';
import { findIssuer, type Issuer, resourceMetadataUrl } from './client/metadata.ts';
import { CLIENT_NAME, callbackOf, OAuthClient, register } from './client/oauth-client.ts';
import { Scratch } from './client/scratch.ts';
import { Evidence } from './evidence.ts';
import { type CheckOptions, type Role, TOKEN_FLAGS } from './options.ts';
import type { RequirementId } from './requirements.ts';
import { needed } from './stops.ts';

export interface Check {
  /** The requirements that cannot pass unless this check runs to its end. */
  ids: readonly RequirementId[];
  perform(run: Run): void | Promise<void>;
}

export function check(ids: Check['ids'], perform: Check['perform']): Check {
  return { ids, perform };
}

function lazily<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** What checks work with. Asking for something that the run was not given ends the check. */
export class Run extends Evidence {
  readonly leftBehind: string[] = [];
  readonly #callers = new Map<Role, Caller>();
  #scratch: Scratch | undefined;
  #listener: Listener | undefined;

  constructor(
    readonly http: Http,
    readonly target: Target,
    readonly options: CheckOptions,
  ) {
    super();
  }

  needWrites(): void {
    needed(this.options.allowWrites, 'needs --allow-writes');
  }

  token(role: Role): string {
    return needed(this.options.tokens?.[role], `needs ${TOKEN_FLAGS[role]}`);
  }

  mcp(token?: string, endpoint = this.target.endpoint): Mcp {
    return new Mcp(this.http, endpoint, token);
  }

  connect(mcp: Mcp, label: string, mayWrite = false): Promise<Caller> {
    return Caller.connect(mcp, { label, mayWrite, evidence: this });
  }

  /** The other context is only ever read. */
  async signIn(role: Role): Promise<void> {
    const { otherUrl = '', allowWrites } = this.options;
    const isOther = role === 'other';
    const mcp = this.mcp(this.token(role), isOther ? new URL(otherUrl) : undefined);
    this.#callers.set(role, await this.connect(mcp, TOKEN_FLAGS[role], allowWrites && !isOther));
  }

  as(role: Role): Caller {
    return needed(this.#callers.get(role), `needs ${TOKEN_FLAGS[role]}`);
  }

  get main(): Caller {
    return this.as('main');
  }

  get scratch(): Scratch {
    this.#scratch ??= new Scratch(this.http, this.main);
    this.needWrites();
    return this.#scratch;
  }

  readonly resourceMetadata: () => Promise<Reply> = lazily(() =>
    this.http.send(
      this.target.context.resource_metadata ?? resourceMetadataUrl(this.target.endpoint),
    ),
  );

  readonly issuer: () => Promise<Issuer> = lazily(async () =>
    findIssuer(this.http, await this.resourceMetadata()),
  );

  async register(redirectUri: string): Promise<Reply> {
    this.needWrites();
    const reply = await register(this.http, await this.issuer(), redirectUri);
    if (reply.json?.client_id) {
      this.leftBehind.push(`an OAuth client named "${CLIENT_NAME}"`);
    }
    return reply;
  }

  readonly registration: () => Promise<{ reply: Reply; listener: Listener }> = lazily(async () => {
    this.needWrites();
    const listener = await listenOnLoopback();
    this.#listener = listener;
    return { reply: await this.register(callbackOf(listener)), listener };
  });

  readonly oauthClient: () => Promise<OAuthClient> = lazily(async () => {
    const { reply, listener } = await this.registration();
    const given = reply.json?.client_id;
    const id = needed(typeof given === 'string' && given, `registration gave ${reply.summary}`);
    const resource = this.target.context.mcp_endpoint;
    return new OAuthClient(this.http, await this.issuer(), { id, resource, listener });
  });

  async close(): Promise<void> {
    this.#listener?.close();
    this.leftBehind.push(...((await this.#scratch?.cleanUp()) ?? []));
  }
}
