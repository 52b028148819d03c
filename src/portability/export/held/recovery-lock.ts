import { hasUserKeys } from '../../../access/custody.ts';
import type { Call } from '../../../access/operation.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { type Lock, lockWith } from '../encryption.ts';

export const OPENED_BY_RECOVERY_KEY =
  'It is encrypted with age, to the recovery keys of the controller and of whoever asked for it. ' +
  '"holdall restore", "import" and "verify" ask for one, and "holdall keys age-identity" turns ' +
  'one into a key for age itself.';

/** What encrypts a held export for which nobody gave a key: under `user` custody, PCP §9.1.8. */
export async function recoveryLock({ caller, records }: Call): Promise<Lock | undefined> {
  const { context, principal, onBehalfOf } = caller;
  if (!hasUserKeys(context)) {
    return undefined;
  }
  const readers = (await records.principals.all())
    .filter(({ status }) => status === 'active')
    .filter(
      ({ id, isAdmin }) => isAdmin || [context.controller, principal, onBehalfOf].includes(id),
    )
    .map(({ id }) => id);
  const recipients = (await records.keys.slots.find({ kind: 'recovery' }))
    .filter((slot) => readers.includes(slot.principal))
    .flatMap(({ ageRecipient }) => ageRecipient ?? []);
  if (recipients.length === 0) {
    throw new PcpError('conflict', 'the controller has no recovery key yet; give encrypt_to');
  }
  return lockWith({ recipients: [...new Set(recipients)] });
}
