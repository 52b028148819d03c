import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import { hashSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { changeOwnAccount } from './accounts.ts';
import { hashPassword, passwordSchema } from './passwords.ts';

/** Ends every sign-in, so that whoever knew the old password is out. */
export const changePassword = defineOperation({
  action: 'account.change_password',
  input: z.object({ password: passwordSchema }),
  output: z.object({}),
  admit: inPerson,
  endsKeyCopies: true,
  worksLocked: true,
  categories: ['principal'],
  async run(call, { password }) {
    const hash = await hashPassword(password);
    await changeOwnAccount(call, ({ credentials }) => credentials.setPassword(hash));
    return {};
  },
});

/** Spends a recovery link on a new password. Passkeys go too unless kept: an intruder may own one. */
export const recoverAccount = defineOperation({
  action: 'account.recover',
  input: z.object({ key: z.string(), password: passwordSchema, keep_passkeys: z.boolean() }),
  output: z.object({}),
  admit: inPerson,
  endsKeyCopies: true,
  worksLocked: true,
  categories: ['principal'],
  async run(call, { key, password, keep_passkeys }) {
    const hash = await hashPassword(password);
    return changeOwnAccount(call, async ({ credentials }) => {
      if (!(await credentials.spendRecoveryLink(hashSecret(key)))) {
        throw new PcpError('not_found', 'that link was used or has expired');
      }
      await credentials.setPassword(hash);
      if (!keep_passkeys) {
        for (const { id } of await credentials.passkeys()) {
          call.trail.object(id);
        }
        await credentials.removePasskeys();
      }
      return {};
    });
  },
});
