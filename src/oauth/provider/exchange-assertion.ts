import { decodeJwt } from 'jose';
import { z } from 'zod';
import type { Caller } from '../../access/caller.ts';
import { PcpError } from '../../pcp/errors.ts';
import { splitScopes } from '../../pcp/scopes.ts';
import { type Access, redeemAssertion } from '../../people/provider/managed-grants.ts';
import type { Context } from '../../store/host/contexts.ts';
import type { Provider } from '../../store/host/providers.ts';
import { OAuthError } from '../errors.ts';
import { contextNamedBy, invalidTarget } from '../resource.ts';
import { spendAssertion } from '../single-use.ts';
import type { ClientRequest } from '../token/client-request.ts';
import {
  type Claims,
  faultyClaim,
  refused,
  untrusted,
  verifyAssertion,
} from './identity-assertion.ts';

const resourceSchema = z.union([z.string(), z.array(z.string()).min(1).max(10)]);

/** MCP's Enterprise-Managed Authorization: the JWT-bearer grant (RFC 7523) for an ID-JAG. */
export async function exchangeAssertion(request: ClientRequest): Promise<Access> {
  const jwt = request.parameters.required('assertion');
  const context = await checkResource(request, jwt);
  const provider = await findProvider(request, context);
  const claims = await verifyAssertion(jwt, provider, request.host.clock());
  checkAudience(request, claims);
  checkClient(request, claims);
  const scopes = commonScopes(request, claims);
  const caller = await admitMember(request, context, provider, claims);
  await spend(request, provider, claims);

  const { id, name } = request.client;
  const input = { provider_id: provider.id, subject: claims.sub, client: { id, name }, scopes };
  return request.host.runner.run(caller, redeemAssertion, input).catch((error) => {
    throw toRefusal(error);
  });
}

/** Read before the signature is checked, since the context decides whose keys to check it with. */
async function checkResource(request: ClientRequest, jwt: string): Promise<Context> {
  const { host, origin, parameters, client } = request;
  const resources = [...claimedResources(jwt), ...parameters.all('resource')];
  const context = await contextNamedBy(host, origin, resources);
  if (!context || (client.contextId && client.contextId !== context.id)) {
    throw invalidTarget(origin);
  }
  return context;
}

function claimedResources(jwt: string): string[] {
  try {
    return [resourceSchema.parse(decodeJwt(jwt).resource)].flat();
  } catch {
    throw refused("it must be a JWT whose resource is the context's MCP URL");
  }
}

async function findProvider({ host }: ClientRequest, context: Context): Promise<Provider> {
  const provider = await host.store.host.providers.of(context.id);
  if (!provider?.policy) {
    throw untrusted();
  }
  return provider;
}

/** Clients that pass the issuer through a URL parser add the slash. */
function checkAudience({ origin }: ClientRequest, { aud }: Claims): void {
  if (aud !== origin && aud !== `${origin}/`) {
    throw faultyClaim('aud');
  }
}

function checkClient({ client }: ClientRequest, claims: Claims): void {
  if (claims.client_id !== client.id) {
    throw faultyClaim('client_id');
  }
}

function commonScopes({ parameters }: ClientRequest, claims: Claims): string[] | undefined {
  const [asserted, asked] = [claims.scope, parameters.optional('scope')].map((text) =>
    text === undefined ? undefined : splitScopes(text),
  );
  return asserted?.filter((scope) => asked?.includes(scope) ?? true) ?? asked;
}

async function admitMember(
  { host, client }: ClientRequest,
  context: Context,
  provider: Provider,
  { sub }: Claims,
): Promise<Caller> {
  const caller = await host.gate.bySubject(context, provider, sub, client.name);
  if (!caller) {
    const refusal = new PcpError('forbidden', 'its subject is no active member of this context');
    await host.runner.refuse(await host.gate.asSignInService(context), redeemAssertion, refusal);
    throw refused(refusal.message);
  }
  return caller;
}

async function spend({ host }: ClientRequest, provider: Provider, claims: Claims): Promise<void> {
  const identity = ['id-jag', provider.metadata.issuer, claims.jti];
  if (!(await spendAssertion(host, identity, claims.exp))) {
    throw refused('its jti was used before');
  }
}

function toRefusal(error: unknown): unknown {
  if (error instanceof PcpError && error.code === 'invalid_input') {
    return new OAuthError('invalid_scope', 'None of the scopes that are asked for is allowed.');
  }
  if (error instanceof PcpError && error.code === 'locked') {
    return refused(
      'only its members hold the keys of this context, so they must consent themselves',
    );
  }
  return error instanceof PcpError && error.code === 'forbidden' ? refused(error.message) : error;
}
