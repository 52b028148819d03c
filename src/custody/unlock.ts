import { z } from 'zod';
import type { Caller } from '../access/caller.ts';
import { entrust } from '../access/entrust.ts';
import { defineOperation, inPerson, withoutToken } from '../access/operation.ts';
import { DamagedDataError } from '../keys/cipher.ts';
import { isIntact } from '../keys/key-copy.ts';
import { Opener } from '../keys/opener.ts';
import { hashSecret } from '../keys/random.ts';
import { readRecoveryKey } from '../keys/recovery-key.ts';
import { PcpError } from '../pcp/errors.ts';
import type { Hosting } from '../people/contexts.ts';
import type { Slot, SlotKind } from '../store/keys/slots.ts';
import { underUserCustody } from './secrets.ts';

/** A token or a link is for one use, and a lock suspends a token. Neither may unlock a browser. */
const OWN_SECRETS: readonly SlotKind[] = ['passphrase', 'recovery', 'passkey'];

export class WrongSecret extends PcpError {
  constructor(message: string) {
    super('locked', message);
  }
}

/** Goes on record with the secret that was used, and keeps a browser unlocked until it signs out. */
export const recordUnlock = defineOperation({
  action: 'key.unlock',
  input: z.object({
    public_key: z.string(),
    browser: z.object({ cookie: z.string(), expires_at: z.int() }).optional(),
  }),
  output: z.object({}),
  admit: underUserCustody(withoutToken(inPerson)),
  categories: ['key'],
  run(call, { public_key, browser }) {
    const { principal, viaProvider } = call.caller;
    return call.commit(async (records) => {
      const { slots } = records.keys;
      const [used] = await slots.find({ principal, public_key });
      if (!used) {
        throw new WrongSecret('that secret has just been replaced');
      }
      if (!OWN_SECRETS.includes(used.kind)) {
        throw new WrongSecret('only your passphrase, recovery key or passkey unlocks a browser');
      }
      call.trail.object(used.id);
      await slots.markUsed({ id: used.id });
      if (browser) {
        await entrust(call, records, browser.cookie, {
          kind: 'browser',
          principal,
          hasHealth: true,
          anchor: { [viaProvider ? 'provider_sign_in' : 'sign_in']: hashSecret(browser.cookie) },
          expiresAt: browser.expires_at,
        });
      }
      return {};
    });
  },
});

/** Checks a passphrase or recovery key of the caller's. A failure is audited, and names its cause. */
export async function openerOfTyped(
  { store, runner, clock }: Hosting,
  caller: Caller,
  typed: string,
): Promise<Opener> {
  const { context, principal } = caller;
  const own = await store.host.keySlots(context.id, clock()).find({ principal });
  const recoveryKey = readRecoveryKey(typed);
  const candidates = own.filter(
    ({ kind }) => kind === 'passphrase' || (kind === 'recovery' && recoveryKey),
  );
  const intact = candidates.filter((slot) => isIntact(slot, slot.wrapped));

  for (const { stretching, publicKey } of intact) {
    const opener = stretching
      ? await Opener.ofPassphrase(context.id, typed, stretching)
      : Opener.of(context.id, recoveryKey ?? '');
    if (opener.publicKey === publicKey) {
      return opener;
    }
  }
  const refusal = refusalFor(candidates, intact);
  await runner.refuse(caller, recordUnlock, refusal);
  throw refusal;
}

function refusalFor(candidates: readonly Slot[], intact: readonly Slot[]): PcpError {
  const damaged = candidates.find((slot) => !intact.includes(slot));
  if (damaged) {
    const other = damaged.kind === 'passphrase' ? 'recovery key' : 'passphrase';
    return new DamagedDataError(`the key slot of your ${damaged.kind}`, `use your ${other}`);
  }
  return new WrongSecret(
    candidates.length > 0
      ? 'that is not your passphrase or recovery key for this context'
      : 'you hold no key to this context yet; ask its controller for an invitation link',
  );
}
