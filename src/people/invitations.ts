import { z } from 'zod';
import { hasUserKeys } from '../access/custody.ts';
import { entrust } from '../access/entrust.ts';
import {
  controllerInPerson,
  defineOperation,
  inPerson,
  withoutToken,
} from '../access/operation.ts';
import { hashSecret, newSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { isHuman, labelSchema } from '../pcp/names.ts';
import { DAY, toUtc } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { Account } from '../store/host/accounts.ts';
import { memberIdSchema, requireMember } from './members/roll.ts';
import { hashPassword, passwordSchema } from './passwords.ts';

export const INVITATION_PATH = '/join';
const INVITATION_LIFETIME = 7 * DAY;

/** Who accepts: the account that the door found signed in, or a person who makes one now. */
export const inviteeSchema = z.object({
  key: z.string(),
  account: z.object({ id: z.string(), name: z.string() }).optional(),
  name: labelSchema.optional(),
  password: passwordSchema.optional(),
});

type CreateAccount = (name: string, passwordHash: string) => Promise<Account | undefined>;

/** Hashes any password now, since no transaction may wait for that. Finish inside one. */
export async function prepareAccount({
  account,
  name,
  password,
}: z.infer<typeof inviteeSchema>): Promise<(create: CreateAccount) => Promise<Account>> {
  if (account) {
    return async () => account;
  }
  if (name === undefined || password === undefined) {
    throw invalidInput(['give a name and a password, or sign in']);
  }
  const passwordHash = await hashPassword(password);
  return async (create) => {
    const made = await create(name, passwordHash);
    if (!made) {
      throw invalidInput(['name: an account has that name; choose another, or sign in']);
    }
    return made;
  };
}

export function newInvitation(now: number): {
  key: string;
  hash: string;
  path: string;
  expiresAt: number;
} {
  const key = newSecret('invite');
  const expiresAt = now + INVITATION_LIFETIME;
  return { key, hash: hashSecret(key), path: `${INVITATION_PATH}?key=${key}`, expiresAt };
}

/** Under `user` custody, where an invitation's secret is exchanged for a passphrase. */
export function keySetupPath(handle: string, key?: string): string {
  return `/c/${handle}/keys/setup${key === undefined ? '' : `?key=${encodeURIComponent(key)}`}`;
}

/** Until the operator has enrolled, no page signs anybody in. */
export function notEnrolled(): PcpError {
  const advice = 'open the link that "holdall serve" prints';
  return new PcpError('conflict', `make your own account before you invite anybody; ${advice}`);
}

export function spentInvitation(): PcpError {
  return new PcpError('not_found', 'that link was used or has expired');
}

/**
 * A one-use link that binds an account to a member who has none, and under `user` custody brings
 * the keys to any member. It ends their earlier links.
 */
export const inviteMember = defineOperation({
  action: 'principal.invite',
  input: z.object({ id: memberIdSchema.refine(isHuman, 'must be a person: agents use tokens') }),
  output: z.object({ path: z.string(), expires: z.string() }),
  admit: withoutToken(controllerInPerson),
  endsKeyCopies: true,
  categories: ['principal'],
  run(call, { id }) {
    return call.commit(async (records) => {
      const member = await requireMember(call, records, id);
      if (!(await records.enrolments.hasOperator())) {
        throw notEnrolled();
      }
      const { context } = call.caller;
      const canSignIn =
        member.accountId !== null || (await records.provider.linkedPrincipals()).includes(id);
      if (canSignIn && !hasUserKeys(context)) {
        const advice = 'only the operator can help with a lost password';
        throw new PcpError('conflict', `that member can sign in already; ${advice}`);
      }
      const { key, hash, path, expiresAt } = newInvitation(call.now);
      const slot = { kind: 'invitation', principal: id } as const;
      await records.keys.slots.remove(slot);
      await entrust(call, records, key, { ...slot, hasHealth: true, expiresAt });
      if (canSignIn) {
        return { path: keySetupPath(context.handle, key), expires: toUtc(expiresAt) };
      }
      await records.enrolments.replaceLinks(id, hash, expiresAt);
      return { path, expires: toUtc(expiresAt) };
    });
  },
});

/** Only for the invitation page, which vouches for `account`. It runs as the invited member. */
export const acceptInvitation = defineOperation({
  action: 'principal.join',
  input: inviteeSchema,
  output: z.object({ id: z.string(), name: z.string() }),
  admit: inPerson,
  worksLocked: true,
  categories: ['principal'],
  async run(call, invitee) {
    const { principal } = call.caller;
    const accountOf = await prepareAccount(invitee);
    return call.commit(async ({ enrolments, principals, provider }) => {
      const isLinked = (await provider.linkedPrincipals()).includes(principal);
      if (isLinked || (await enrolments.principalOfLink(hashSecret(invitee.key))) !== principal) {
        throw spentInvitation();
      }
      const account = await accountOf((name, hash) => enrolments.addAccount(name, hash));
      if ((await principals.all()).some(({ accountId }) => accountId === account.id)) {
        throw new PcpError('conflict', 'this account is a member already');
      }
      await enrolments.bind(principal, account);
      return account;
    });
  },
});
