import { expect, it } from 'vitest';
import { convertToUserCustody } from '../../src/custody/convert.ts';
import { setSecrets } from '../../src/custody/secrets.ts';
import { newRecoveryKey } from '../../src/keys/recovery-key.ts';
import { removeMember, updateMember } from '../../src/people/members.ts';
import { ownerOf, SECRETS } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { addContext } from '../support/team.js';

async function firmWithSecondAdmin(custody) {
  const holdall = await startHoldall();
  const firm = await addContext(holdall, { organization: 'Acme', custody });
  await firm.add('ana', 'editor', { admin: true });
  return { host: holdall.host, firm };
}

it.each([
  ['removed', removeMember, {}],
  ['suspended', updateMember, { status: 'suspended' }],
  ['demoted', updateMember, { admin: false }],
])('an admin is not %s until another one holds the keys', async (_, operation, change) => {
  const { firm } = await firmWithSecondAdmin('user');
  const stepDown = () => firm.asOwner(operation, { id: 'owner', ...change });
  await expect(stepDown()).rejects.toThrow('the last admin who holds the keys');

  await firm.as('human:ana', setSecrets, { recovery_key: newRecoveryKey() });
  await expect(stepDown()).resolves.toBeDefined();
});

it('a conversion gives nothing to an admin who was removed while it began', async () => {
  const { host, firm } = await firmWithSecondAdmin('host');
  const early = await ownerOf(host, firm.id);
  await firm.as('human:ana', removeMember, { id: 'owner' });

  await expect(host.runner.run(early, convertToUserCustody, SECRETS)).rejects.toThrow('no longer');
  expect((await firm.context()).custody).toBe('host');
});
