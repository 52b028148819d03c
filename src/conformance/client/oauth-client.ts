import { createHash, randomBytes } from 'node:crypto';
import { on } from 'node:events';
import { z } from 'zod';
import { MINUTE } from '../../pcp/time.ts';
import type { CheckOptions } from '../options.ts';
import { needed, Unchecked } from '../stops.ts';
import type { Http, Reply } from './http.ts';
import type { Listener } from './loopback.ts';
import { endpointOf, type Issuer } from './metadata.ts';

export const CLIENT_NAME = 'PCP conformance check';
export const ASKED_SCOPE = 'memory:read';

const PATIENCE_MINUTES = 5;

/** A list repeats its name, and `undefined` leaves it out. */
export type Fields = Record<string, string | string[] | undefined>;

export const tokensSchema = z.object({
  access_token: z.string(),
  refresh_token: z.string().optional(),
  expires_in: z.number().optional(),
  scope: z.string().optional(),
});

function encode(fields: Fields): string {
  const pairs = Object.entries(fields).flatMap(([name, value = []]) =>
    [value].flat().map((member) => [name, member]),
  );
  return new URLSearchParams(pairs).toString();
}

export function callbackOf({ port }: Listener): string {
  return `http://127.0.0.1:${port}/callback`;
}

export function register(http: Http, issuer: Issuer, redirectUri: string): Promise<Reply> {
  return http.send(endpointOf(issuer, 'registration'), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      client_name: CLIENT_NAME,
      redirect_uris: [redirectUri],
      token_endpoint_auth_method: 'none',
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
    }),
  });
}

/** A public client of one context. Each step takes fields that replace the correct ones. */
export class OAuthClient {
  readonly #verifier = randomBytes(32).toString('base64url');

  constructor(
    private readonly http: Http,
    readonly issuer: Issuer,
    private readonly terms: { id: string; resource: string; listener: Listener },
  ) {}

  get redirectUri(): string {
    return callbackOf(this.terms.listener);
  }

  authorizationUrl(fields: Fields = {}): URL {
    const url = this.http.permitted(endpointOf(this.issuer, 'authorization'));
    const query = encode({
      response_type: 'code',
      client_id: this.terms.id,
      redirect_uri: this.redirectUri,
      code_challenge: createHash('sha256').update(this.#verifier).digest('base64url'),
      code_challenge_method: 'S256',
      resource: this.terms.resource,
      scope: ASKED_SCOPE,
      state: 'unattended',
      ...fields,
    });
    url.search = url.search ? `${url.search}&${query}` : query;
    return url;
  }

  /** The parameters with which the person's browser comes back. */
  async approval(askPerson: NonNullable<CheckOptions['askPerson']>): Promise<URLSearchParams> {
    const state = randomBytes(16).toString('base64url');
    const signal = AbortSignal.timeout(PATIENCE_MINUTES * MINUTE);
    const visits = on(this.terms.listener.server, 'request', { signal });
    await askPerson(this.authorizationUrl({ state }).href);
    try {
      for await (const [request] of visits) {
        const query = new URLSearchParams(request.url.split('?')[1]);
        if (query.get('state') === state) {
          needed(query.has('code'), 'the request was not approved');
          return query;
        }
      }
    } catch (error) {
      if (!signal.aborted) {
        throw error;
      }
    }
    throw new Unchecked(`nobody approved within ${PATIENCE_MINUTES} minutes`);
  }

  form(fields: Fields) {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    return { method: 'POST', headers, body: encode({ client_id: this.terms.id, ...fields }) };
  }

  redeem(code: string): Promise<Reply> {
    const proof = { code, code_verifier: this.#verifier, redirect_uri: this.redirectUri };
    return this.#askForTokens({ grant_type: 'authorization_code', ...proof });
  }

  refresh(refresh_token: string, scope?: string): Promise<Reply> {
    return this.#askForTokens({ grant_type: 'refresh_token', refresh_token, scope });
  }

  revoke(token: string): Promise<Reply> {
    return this.http.send(endpointOf(this.issuer, 'revocation'), this.form({ token }));
  }

  #askForTokens(fields: Fields): Promise<Reply> {
    const request = this.form({ ...fields, resource: this.terms.resource });
    return this.http.send(endpointOf(this.issuer, 'token'), request);
  }
}
