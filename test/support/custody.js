import { convertToUserCustody } from '../../src/custody/convert.ts';
import { finishRotation } from '../../src/custody/rotate.ts';
import { readRecoveryKey } from '../../src/keys/recovery-key.ts';

export const SECRETS = {
  passphrase: 'five words nobody would guess',
  recovery_key: '7Q2M-XK4D-9TRB-0HNC-5VWE-8JYA-3GFP-6SZ1',
};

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
