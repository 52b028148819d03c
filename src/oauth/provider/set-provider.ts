import { z } from 'zod';
import { isAtCommandLine } from '../../access/caller.ts';
import { defineOperation, withoutToken } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { invalidInput } from '../../pcp/validation.ts';
import {
  endManagedTokens,
  organizationInPerson,
  providerViewSchema,
  viewProvider,
} from '../../people/provider/settings.ts';
import type { ProviderMetadata } from '../../store/host/providers.ts';
import { mayReach, providerFetch, type Reach } from './fetch.ts';

const urlSchema = z.url({ protocol: /^https?$/ }).max(2000);

const metadataSchema = z.object({
  issuer: urlSchema,
  authorization_endpoint: urlSchema,
  token_endpoint: urlSchema,
  jwks_uri: urlSchema,
  token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
  id_token_signing_alg_values_supported: z.array(z.string()).optional(),
  authorization_response_iss_parameter_supported: z.boolean().optional(),
});

/** Links and the policy outlive a new secret or client id, but not a new issuer. */
export const setProvider = defineOperation({
  action: 'provider.set',
  input: z.object({
    issuer: urlSchema.regex(/^[^?#@]*$/, 'must have no query, fragment or user name'),
    client_id: z.string().min(1).max(500),
    client_secret: z.string().min(1).max(2000),
    private: z.boolean().default(false),
  }),
  output: providerViewSchema,
  admit: withoutToken(organizationInPerson),
  endsKeyCopies: true,
  categories: ['principal'],
  async run(call, { issuer, client_id, client_secret, private: isPrivate }) {
    if (isPrivate && !isAtCommandLine(call.caller)) {
      throw new PcpError('forbidden', "only the operator's command line can name a private issuer");
    }
    const metadata = await discover({ issuer, isPrivate });
    return call.commit(async (records) => {
      const before = await records.provider.current();
      const isSameIssuer = before?.metadata.issuer === issuer;
      if (!isSameIssuer) {
        await records.provider.unlinkAll();
      }
      await records.provider.replace({
        controller: call.caller.context.controller,
        metadata,
        clientId: client_id,
        clientSecret: client_secret,
        isPrivate,
        policy: isSameIssuer ? before.policy : null,
      });
      await endManagedTokens(call, records);
      return viewProvider(call, records);
    });
  },
});

/** OpenID Connect Discovery §4. */
async function discover(reach: Reach): Promise<ProviderMetadata> {
  if (!mayReach(new URL(reach.issuer), reach)) {
    throw invalidInput([
      'issuer: must be https with a host name; the operator can allow an address, or http on ' +
        'loopback, with --private',
    ]);
  }
  const { data: metadata } = metadataSchema.safeParse(await fetchConfiguration(reach));
  if (!metadata) {
    throw invalidInput(['issuer: its configuration lacks an endpoint, or is malformed']);
  }
  if (metadata.issuer !== reach.issuer) {
    throw invalidInput(['issuer: its configuration names another; mind a slash at the end']);
  }
  for (const name of ['authorization_endpoint', 'token_endpoint', 'jwks_uri'] as const) {
    if (!mayReach(new URL(metadata[name]), reach)) {
      throw invalidInput([`issuer: its ${name} must be https with a host name`]);
    }
  }
  return metadata;
}

/** One answer for every failure, so that nobody can map the host's network with it. */
async function fetchConfiguration(reach: Reach): Promise<unknown> {
  const url = `${reach.issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const init = { method: 'GET', headers: { accept: 'application/json' } };
  const configuration = await providerFetch(reach)(url, init)
    .then((response) => (response.status === 200 ? response.json() : undefined))
    .catch(() => undefined);
  if (configuration === undefined) {
    const where = reach.isPrivate ? '' : ' from a public address';
    throw invalidInput([`issuer: its OpenID configuration could not be fetched${where}`]);
  }
  return configuration;
}
