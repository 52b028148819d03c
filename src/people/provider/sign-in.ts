import { z } from 'zod';
import { SIGN_IN_SERVICE } from '../../access/gate.ts';
import { type Admit, type Call, defineOperation } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Provider } from '../../store/host/providers.ts';
import { subjectSchema } from './links.ts';

/** Whom a provider has vouched for. */
export const identitySchema = z.object({ provider_id: z.string(), subject: subjectSchema });

export type Identity = z.infer<typeof identitySchema>;

export const asSignInService: Admit = ({ principal, grant }) =>
  principal === SIGN_IN_SERVICE && !grant
    ? undefined
    : new PcpError('forbidden', 'only the server itself can do this');

export const throughProvider: Admit = ({ viaProvider }) =>
  viaProvider ? undefined : new PcpError('forbidden', "this needs the provider's word");

/** Under the lock, as the provider or the link may have changed since the caller was admitted. */
export async function confirmIdentity(
  call: Call,
  records: ContextRecords,
  { provider_id, subject }: Identity,
): Promise<Provider> {
  const provider = await records.provider.current();
  if (
    provider?.id !== provider_id ||
    (await records.provider.principalOf(provider, subject)) !== call.caller.principal
  ) {
    throw new PcpError('forbidden', 'the provider or the link to it has changed');
  }
  return provider;
}

/** The one reader of the client secret, for the provider's token endpoint. */
export const unsealClientSecret = defineOperation({
  action: 'provider.redeem_code',
  input: z.object({ provider_id: z.string() }),
  output: z.string(),
  admit: asSignInService,
  worksLocked: true,
  categories: ['principal'],
  run: (call, { provider_id }) =>
    call.commit(async ({ provider }) => {
      // A new provider's secret must not be sent to the old one.
      if ((await provider.current())?.id !== provider_id) {
        throw new PcpError('forbidden', 'the provider has changed');
      }
      return provider.clientSecret();
    }),
});

export const openSignIn = defineOperation({
  action: 'provider.sign_in',
  input: identitySchema.extend({ hash: z.string(), expires_at: z.number() }),
  output: z.void(),
  admit: throughProvider,
  worksLocked: true,
  categories: ['principal'],
  run: (call, input) =>
    call.commit(async (records) => {
      const provider = await confirmIdentity(call, records, input);
      await records.provider.addSignIn(provider, input.subject, input.hash, input.expires_at);
    }),
});
