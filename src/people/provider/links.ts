import { z } from 'zod';
import { type Call, defineOperation, withoutToken } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { isHuman } from '../../pcp/names.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { auditMember, memberIdSchema } from '../members/roll.ts';
import { endManagedTokens, organizationInPerson, requireProvider } from './settings.ts';

/** OpenID Connect Core §2. It is compared exactly, and never as an email address. */
export const subjectSchema = z.string().min(1).max(255);

/** Binds a member to a subject (PCP §9.2.2), inside an operation's commit. */
export async function linkSubject(
  call: Call,
  records: ContextRecords,
  principal: string,
  subject: string,
): Promise<void> {
  const provider = await requireProvider(records);
  const members = await records.principals.all();
  const isMember = (id: string) => members.some((m) => m.id === id && m.status !== 'removed');
  if (!isHuman(principal) || !isMember(principal)) {
    throw new PcpError('not_found', 'no human member has that id');
  }
  auditMember(call, principal);
  // Or whoever holds an open invitation could put their own subject in this one's place.
  await records.enrolments.endLinks(principal);

  const holder = await records.provider.principalOf(provider, subject);
  if (holder === principal) {
    return;
  }
  if (holder && isMember(holder)) {
    throw new PcpError('conflict', 'that subject is linked to another member; unlink it first');
  }
  // Somebody who left and comes back gets a new principal.
  if (holder) {
    await records.provider.unlink(holder);
  }
  await unlinkSubject(call, records, principal);
  await records.provider.link(provider, principal, subject);
}

async function unlinkSubject(call: Call, records: ContextRecords, principal: string) {
  await records.provider.unlink(principal);
  await endManagedTokens(call, records, principal);
}

export const linkMember = defineOperation({
  action: 'principal.link',
  input: z.object({ id: memberIdSchema, subject: subjectSchema }),
  output: z.object({}),
  admit: withoutToken(organizationInPerson),
  endsKeyCopies: true,
  categories: ['principal'],
  run: (call, { id, subject }) =>
    call.commit(async (records) => {
      await linkSubject(call, records, id, subject);
      return {};
    }),
});

export const unlinkMember = defineOperation({
  action: 'principal.unlink',
  input: z.object({ id: memberIdSchema }),
  output: z.object({}),
  admit: withoutToken(organizationInPerson),
  endsKeyCopies: true,
  categories: ['principal'],
  run: (call, { id }) =>
    call.commit(async (records) => {
      if (!(await records.provider.linkedPrincipals()).includes(id)) {
        throw new PcpError('not_found', 'no member with that id is linked to the provider');
      }
      auditMember(call, id);
      await unlinkSubject(call, records, id);
      return {};
    }),
});
