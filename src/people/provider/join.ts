import { z } from 'zod';
import { defineOperation, inPerson } from '../../access/operation.ts';
import { hashSecret } from '../../keys/random.ts';
import { spentInvitation } from '../invitations.ts';
import { linkSubject } from './links.ts';
import { identitySchema } from './sign-in.ts';

/**
 * Spends an invitation on a link to the provider, and makes no account. Only for the provider's
 * callback, which vouches for `subject`. It runs as the invited member.
 */
export const joinThroughProvider = defineOperation({
  action: 'principal.join',
  input: identitySchema.extend({ key: z.string() }),
  output: z.void(),
  admit: inPerson,
  worksLocked: true,
  categories: ['principal'],
  run: (call, { key, provider_id, subject }) =>
    call.commit(async (records) => {
      const { principal } = call.caller;
      const invited = await records.enrolments.principalOfLink(hashSecret(key));
      if (invited !== principal || (await records.provider.current())?.id !== provider_id) {
        throw spentInvitation();
      }
      await linkSubject(call, records, principal, subject);
    }),
});
