import { z } from 'zod';
import { type Call, controllerInPerson, defineOperation, inPerson } from '../access/operation.ts';
import { hashSecret, newSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { HOUR, toUtc } from '../pcp/time.ts';
import type { BoundAccount } from '../store/context/accounts.ts';
import type { ContextRecords } from '../store/context/context-records.ts';

export const RECOVERY_PATH = '/recover';
const RECOVERY_LINK_LIFETIME = HOUR;

/** An account may open other contexts too, so no operation reaches any but the caller's own. */
export async function ownAccount(call: Call): Promise<BoundAccount> {
  return accountOf(call, call.records);
}

/** Commits a change to the caller's account together with its audit entry. */
export function changeOwnAccount<T>(
  call: Call,
  change: (account: BoundAccount, records: ContextRecords) => Promise<T>,
): Promise<T> {
  return call.commit(async (records) => change(await accountOf(call, records), records));
}

async function accountOf({ caller }: Call, records: ContextRecords): Promise<BoundAccount> {
  // An employer can reset a login in its directory, and use it (PCP §9.2.2 item 3).
  if (caller.viaProvider) {
    throw new PcpError('forbidden', "your organization's sign-in does not open your account");
  }
  if (caller.managementToken) {
    throw new PcpError('forbidden', 'a management token does not open your account');
  }
  const account = await records.accounts.of(caller.principal);
  if (!account) {
    const advice = 'open the link that "holdall serve" prints';
    throw new PcpError('not_found', `there is no account yet; ${advice}`);
  }
  return account;
}

export const listAccounts = defineOperation({
  action: 'account.list',
  input: z.object({}),
  output: z.object({
    accounts: z.array(
      z.object({
        name: z.string(),
        principal: z.string(),
        created: z.string(),
        passkeys: z.int(),
        sign_ins: z.int(),
      }),
    ),
  }),
  admit: controllerInPerson,
  worksLocked: true,
  categories: ['principal'],
  async run(call) {
    const accounts = [];
    for (const { name, principal, createdAt, credentials } of await call.records.accounts.all()) {
      accounts.push({
        name,
        principal,
        created: toUtc(createdAt),
        passkeys: (await credentials.passkeys()).length,
        sign_ins: await credentials.countSignIns(),
      });
    }
    return { accounts };
  },
});

/** Only its audit entry matters. That names the passkey, if one was used. */
export const recordSignIn = defineOperation({
  action: 'account.sign_in',
  input: z.object({ passkey: z.string().optional() }),
  output: z.object({}),
  admit: inPerson,
  worksLocked: true,
  categories: ['principal'],
  async run(call, { passkey }) {
    if (passkey) {
      call.trail.object(passkey);
    }
    return {};
  },
});

export const signOutEverywhere = defineOperation({
  action: 'account.sign_out_everywhere',
  input: z.object({}),
  output: z.object({ name: z.string(), ended: z.int() }),
  admit: inPerson,
  endsKeyCopies: true,
  worksLocked: true,
  categories: ['principal'],
  run: (call) =>
    changeOwnAccount(call, async ({ name, credentials }) => {
      const ended = await credentials.countSignIns();
      await credentials.endSignIns();
      return { name, ended };
    }),
});

export const startRecovery = defineOperation({
  action: 'account.start_recovery',
  input: z.object({}),
  output: z.object({ name: z.string(), path: z.string() }),
  admit: controllerInPerson,
  worksLocked: true,
  categories: ['principal'],
  run: (call) => changeOwnAccount(call, (account) => issueRecoveryLink(call, account)),
});

export async function issueRecoveryLink(
  call: Call,
  { name, credentials }: BoundAccount,
): Promise<{ name: string; path: string }> {
  const key = newSecret('recover');
  await credentials.setRecoveryLink(hashSecret(key), call.now + RECOVERY_LINK_LIFETIME);
  return { name, path: `${RECOVERY_PATH}?key=${key}` };
}
