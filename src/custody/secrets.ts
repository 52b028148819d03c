import { z } from 'zod';
import { hasUserKeys } from '../access/custody.ts';
import { entrust } from '../access/entrust.ts';
import { type Admit, defineOperation, inPerson, withoutToken } from '../access/operation.ts';
import { ageIdentityOf, ageRecipientOf } from '../keys/age-identity.ts';
import { newStretching, Opener } from '../keys/opener.ts';
import { readRecoveryKey } from '../keys/recovery-key.ts';
import { PcpError } from '../pcp/errors.ts';
import { invalidInput } from '../pcp/validation.ts';
import { changeOwnAccount } from '../people/accounts.ts';
import { passwordSchema } from '../people/passwords.ts';
import type { NewSlot } from '../store/keys/slots.ts';

/** The door makes the recovery key and has it saved first, so no crash can come between. */
export const secretsSchema = z.object({ passphrase: passwordSchema, recovery_key: z.string() });

export type Secrets = z.infer<typeof secretsSchema>;

export function underUserCustody(admit: Admit): Admit {
  return (caller) =>
    hasUserKeys(caller.context)
      ? admit(caller)
      : new PcpError('unsupported', "the host holds this context's keys; convert it first");
}

/** Slow on purpose, so never call it inside a transaction. */
export async function slotsFor(
  contextId: string,
  principal: string,
  { passphrase, recovery_key }: Partial<Secrets>,
): Promise<NewSlot[]> {
  const slots: NewSlot[] = [];
  if (passphrase !== undefined) {
    const stretching = newStretching();
    const { publicKey } = await Opener.ofPassphrase(contextId, passphrase, stretching);
    slots.push({ kind: 'passphrase', principal, hasHealth: true, publicKey, stretching });
  }
  if (recovery_key !== undefined) {
    const key = readRecoveryKey(recovery_key);
    const identity = ageIdentityOf(recovery_key);
    if (!key || !identity) {
      throw invalidInput(['recovery_key: is not one that Holdall made']);
    }
    const { publicKey } = Opener.of(contextId, key);
    const ageRecipient = await ageRecipientOf(identity);
    slots.push({ kind: 'recovery', principal, hasHealth: true, publicKey, ageRecipient });
  }
  return slots;
}

/** Each takes the place of the person's earlier one. No content is sealed anew (PCP §9.1.7). */
export const setSecrets = defineOperation({
  action: 'key.set_secret',
  input: secretsSchema.partial(),
  output: z.object({}),
  admit: underUserCustody(withoutToken(inPerson)),
  endsKeyCopies: true,
  categories: ['key'],
  async run(call, secrets) {
    const { context, principal, keys } = call.caller;
    const fresh = await slotsFor(context.id, principal, secrets);
    return call.commit(async ({ keys: { slots } }) => {
      // Whoever knew the old secret may have unlocked a browser with it.
      for (const kind of [...fresh.map((slot) => slot.kind), 'invitation', 'browser'] as const) {
        await slots.remove({ principal, kind });
      }
      for (const slot of fresh) {
        call.trail.object(await slots.add(slot, keys.all()));
      }
      return {};
    });
  },
});

/** `secret` is what the passkey's PRF gave for this context. */
export const addPasskeySlot = defineOperation({
  action: 'key.add_passkey',
  input: z.object({ credential_id: z.string(), secret: z.base64url().length(43) }),
  output: z.object({}),
  admit: underUserCustody(withoutToken(inPerson)),
  endsKeyCopies: true,
  categories: ['key'],
  run(call, { credential_id, secret }) {
    const { principal } = call.caller;
    return changeOwnAccount(call, async ({ credentials }, records) => {
      const passkey = (await credentials.passkeys()).find(
        (own) => own.credential_id === credential_id,
      );
      if (!passkey) {
        throw new PcpError('not_found', 'that passkey is not one of your account');
      }
      const anchor = { passkey: passkey.id };
      await records.keys.slots.remove(anchor);
      await entrust(call, records, secret, { kind: 'passkey', principal, hasHealth: true, anchor });
      call.trail.object(passkey.id);
      return {};
    });
  },
});
