import { hashSecret, newId } from '../keys/random.ts';
import { FOUNDER } from '../pcp/names.ts';
import { toUtc } from '../pcp/time.ts';
import { validate } from '../pcp/validation.ts';
import type { Account } from '../store/host/accounts.ts';
import { foundContext, type Hosting, recordCreation } from './contexts.ts';
import {
  inviteeSchema,
  newInvitation,
  notEnrolled,
  prepareAccount,
  spentInvitation,
} from './invitations.ts';

/** For the operator: a one-use link that gives its holder a personal context of their own. */
export function inviteToHost({
  store,
  clock,
}: Hosting): Promise<{ path: string; expires: string }> {
  const { hash, path, expiresAt } = newInvitation(clock());
  return store.writeHost(async ({ accounts, enrolmentLinks }) => {
    if (!(await accounts.operatorId())) {
      throw notEnrolled();
    }
    await enrolmentLinks.addForNewContext(hash, expiresAt);
    return { path, expires: toUtc(expiresAt) };
  });
}

/** The context is made only now, with its account, so that it is never the operator's to use. */
export async function acceptOwnContext(hosting: Hosting, input: unknown): Promise<Account> {
  const { store, gate, runner, clock } = hosting;
  const invitee = validate(inviteeSchema, input);
  const accountOf = await prepareAccount(invitee);
  const { account, context } = await store.writeHost(async (host) => {
    if (!(await host.enrolmentLinks.spendForNewContext(hashSecret(invitee.key), clock()))) {
      throw spentInvitation();
    }
    const account = await accountOf((name, hash) => host.accounts.create(name, hash, clock()));
    const context = await foundContext(hosting, host, {
      id: newId('cx'),
      // A context's URL is public, so it must not be guessable from a name (PCP §9.2.3).
      handle: newId('p').replace('_', ''),
      kind: 'personal',
      controller: FOUNDER,
      founder: { accountId: account.id },
    });
    return { account, context };
  });
  const founder = await gate.byAccount(account.id, context);
  if (founder) {
    await runner.run(founder, recordCreation, {});
  }
  return account;
}
