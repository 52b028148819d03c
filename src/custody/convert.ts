import { z } from 'zod';
import { hasUserKeys } from '../access/custody.ts';
import { controllerInPerson, defineOperation, withoutToken } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { isHuman } from '../pcp/names.ts';
import { revokeGrants } from '../people/grants.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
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
      await requireStillInCharge(records, principal);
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

/** They become the only holder, so losing their place meanwhile would shut everybody out. */
async function requireStillInCharge(records: ContextRecords, principal: string): Promise<void> {
  const { controller } = await records.control.current();
  const member = (await records.principals.all()).find(({ id }) => id === principal);
  if (member?.status !== 'active' || !(member.isAdmin || principal === controller)) {
    throw new PcpError('forbidden', 'you no longer control this context');
  }
}
