import { z } from 'zod';
import { hasUserKeys } from '../access/custody.ts';
import { controllerInPerson, defineOperation, withoutToken } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { revokeGrants } from '../people/members/offboarding.ts';
import { isHuman } from '../people/members/roll.ts';
import type { CustodyServices } from './rotate.ts';
import { secretsSchema, slotsFor } from './secrets.ts';

/**
 * Takes the keys from the host and gives them to the controller's secrets, in one commit. The host
 * has known them, so this also begins a rotation, and `user` is declared only when that is finished.
 */
export const convertToUserCustody = defineOperation({
  action: 'key.convert',
  input: secretsSchema,
  output: z.object({
    revoked_grants: z.int(),
    /** Each needs an invitation link before they can unlock. */
    members_without_keys: z.array(z.string()),
  }),
  admit: withoutToken(controllerInPerson),
  endsKeyCopies: true,
  categories: ['key'],
  async run(call, secrets, { custody }: CustodyServices) {
    const { context, principal, keys } = call.caller;
    if (hasUserKeys(context)) {
      throw new PcpError('conflict', "the host no longer holds this context's keys");
    }
    const slots = await slotsFor(context.id, principal, secrets);
    return call.commit(async (records) => {
      const all = keys.withSuccessors();
      await records.keys.setCustody('converting');
      await custody.replaceKeys(records, { ...context, custody: 'converting' }, all);
      for (const slot of slots) {
        call.trail.object(await records.keys.slots.add(slot, all));
      }
      await records.files.remove({ kind: 'export' });
      // Only their tokens' hashes are known, and no key can be sealed to a hash.
      const revoked_grants = await revokeGrants(call, records, () => true);
      const members_without_keys = (await records.principals.all())
        .filter(({ id, status }) => isHuman(id) && id !== principal && status !== 'removed')
        .map(({ id }) => id);
      return { revoked_grants, members_without_keys };
    });
  },
});
