import { z } from 'zod';
import {
  type Admit,
  type Call,
  controllerInPerson,
  defineOperation,
  withoutToken,
} from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { isOrganization } from '../../pcp/names.ts';
import { scopeSchema } from '../../pcp/scopes.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Provider } from '../../store/host/providers.ts';

/** No organization has a say in a context that a person controls (PCP §3.7, §9.2.1). */
export const organizationInPerson: Admit = (caller) =>
  controllerInPerson(caller) ??
  (isOrganization(caller.context.controller)
    ? undefined
    : new PcpError('forbidden', 'only a context that an organization controls has a provider'));

export const policySchema = z.object({
  clients: z.array(z.string().min(1).max(2000)).min(1).max(100),
  scopes: z.array(scopeSchema).min(1).max(100),
});

export const providerViewSchema = z.object({
  issuer: z.string(),
  client_id: z.string(),
  private: z.boolean(),
  /** After the server's origin, the redirect URI to register at the provider. */
  redirect_path: z.string(),
  linked: z.array(z.string()),
  policy: policySchema.nullable(),
});

export type ProviderView = z.infer<typeof providerViewSchema>;

/** One for each context, so that no provider's answer can pass for another's (RFC 9700 §4.4). */
export function callbackPath(handle: string): string {
  return `${startPath(handle)}/callback`;
}

export function startPath(handle: string): string {
  return `/c/${handle}/sign-in`;
}

export async function requireProvider(records: ContextRecords): Promise<Provider> {
  const provider = await records.provider.current();
  if (!provider) {
    throw new PcpError('not_found', 'this context has no identity provider; set one first');
  }
  return provider;
}

export async function viewProvider(call: Call, records: ContextRecords): Promise<ProviderView> {
  const { metadata, clientId, isPrivate, policy } = await requireProvider(records);
  return {
    issuer: metadata.issuer,
    client_id: clientId,
    private: isPrivate,
    redirect_path: callbackPath(call.caller.context.handle),
    linked: await records.provider.linkedPrincipals(),
    policy,
  };
}

/** Sends clients back to the provider, so that a change holds at once and not within the hour. */
export async function endManagedTokens(
  call: Call,
  records: ContextRecords,
  principal?: string,
): Promise<void> {
  for (const grant of await records.managedGrants.all()) {
    if (principal === undefined || grant.principal === principal) {
      await records.grants.endAccessTokens(grant, call.now);
    }
  }
}

/** Inside an operation's commit. It does nothing where there is no provider. */
export async function dropProvider(call: Call, records: ContextRecords): Promise<void> {
  await records.provider.remove();
  await records.provider.unlinkAll();
  await endManagedTokens(call, records);
}

export const showProvider = defineOperation({
  action: 'provider.show',
  input: z.object({}),
  output: providerViewSchema,
  admit: organizationInPerson,
  categories: ['principal'],
  run: (call) => viewProvider(call, call.records),
});

export const removeProvider = defineOperation({
  action: 'provider.remove',
  input: z.object({}),
  output: z.object({}),
  admit: withoutToken(organizationInPerson),
  endsKeyCopies: true,
  categories: ['principal'],
  run: (call) =>
    call.commit(async (records) => {
      await requireProvider(records);
      await dropProvider(call, records);
      return {};
    }),
});
