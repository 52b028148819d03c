import { Decrypter } from 'age-encryption';
import { convertToUserCustody } from '../../src/custody/convert.ts';
import { finishRotation } from '../../src/custody/rotate.ts';
import { slotsFor } from '../../src/custody/secrets.ts';
import { ageIdentityOf } from '../../src/keys/age-identity.ts';
import { readRecoveryKey } from '../../src/keys/recovery-key.ts';
import { FOUNDER } from '../../src/pcp/names.ts';

export const SECRETS = {
  passphrase: 'five words nobody would guess',
  recovery_key: '7Q2M-XK4D-9TRB-0HNC-5VWE-8JYA-3GFP-6SZ1',
};

/** What `startHoldall` and `addContext` give unless a test says. vitest.config.js runs both. */
export const CUSTODY = process.env.HOLDALL_TEST_CUSTODY ?? 'host';

/**
 * Puts a context under `user` custody in place of one that is still empty. Unlike a conversion,
 * this takes no time and logs nothing. Its only secret is the recovery key.
 */
export async function refoundWithUserKeys({ store, custody }, id) {
  const slots = await slotsFor(id, FOUNDER, { recovery_key: SECRETS.recovery_key });
  await store.writeHost(async (host) => {
    const { handle, kind, controller, keyGeneration } = await host.contexts.byId(id);
    await host.contextRemoval.remove(id);
    const fresh = { id, handle, kind, controller, keyGeneration: keyGeneration + 1 };
    await custody.createContext(host, fresh, slots);
  });
}

/** The operator with the keys, under either custody. The recovery key is the quick one to check. */
export async function ownerOf(host, contextId) {
  const caller = await host.gate.asOperator(await host.store.host.contexts.byId(contextId));
  return (await host.gate.unlock(caller, readRecoveryKey(SECRETS.recovery_key))) ?? caller;
}

/** `place` is a Holdall, or a further context of one. */
export async function convert(place) {
  await place.asOwner(convertToUserCustody, SECRETS);
  await place.asOwner(finishRotation);
}

/** A held export as a zip. Under `user` custody it comes encrypted to the recovery key. */
export function openHeld(bytes) {
  const age = new Decrypter();
  age.addIdentity(ageIdentityOf(SECRETS.recovery_key));
  return age.decrypt(new Uint8Array(bytes));
}
