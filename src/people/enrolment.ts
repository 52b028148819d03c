import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import { hashSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { labelSchema } from '../pcp/names.ts';
import { invalidInput } from '../pcp/validation.ts';
import { hashPassword, passwordSchema } from './passwords.ts';

/** Spends an enrolment link on the operator's account, which gets every context made so far. */
export const enrol = defineOperation({
  action: 'principal.enrol',
  input: z.object({ key: z.string(), name: labelSchema, password: passwordSchema }),
  output: z.object({ id: z.string(), name: z.string() }),
  admit: inPerson,
  worksLocked: true,
  categories: ['principal'],
  async run(call, { key, name, password }) {
    const passwordHash = await hashPassword(password);
    return call.commit(async ({ enrolments }) => {
      const principal = await enrolments.principalOfLink(hashSecret(key));
      if (principal !== call.caller.principal) {
        throw new PcpError('not_found', 'that link was used or has expired');
      }
      const account = await enrolments.addAccount(name, passwordHash);
      if (!account) {
        throw invalidInput(['name: an account has that name; choose another']);
      }
      await enrolments.bind(principal, account);
      await enrolments.bindFounders(account);
      return account;
    });
  },
});
