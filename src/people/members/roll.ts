import { z } from 'zod';
import { hasUserKeys } from '../../access/custody.ts';
import type { Call } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { objectIdSchema, principalSchema } from '../../pcp/names.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Delegation, Principal } from '../../store/context/principals.ts';

/** A bare id means a person. */
export const memberIdSchema = z
  .string()
  .overwrite((id) => (id.includes(':') ? id : `human:${id}`))
  .regex(
    /^(human|agent):[A-Za-z0-9._@+/-]{1,128}$/,
    'must be a person or an agent, such as ana or agent:scribe',
  );

export const memberViewSchema = z.object({
  id: principalSchema,
  status: z.enum(['active', 'suspended', 'removed']),
  display_name: z.string().optional(),
  admin: z.boolean(),
  /** Whether an account can sign in as it. */
  bound: z.boolean(),
  /** Present in a listing, if it signs in through the organization's provider. */
  linked: z.literal(true).optional(),
  acts_for: z.array(z.string()).optional(),
});

export type MemberView = z.infer<typeof memberViewSchema>;

export function viewMember(member: Principal, delegations: readonly Delegation[]): MemberView {
  const actsFor = delegations.filter(({ agent }) => agent === member.id).map(({ human }) => human);
  return withoutAbsent({
    id: member.id,
    status: member.status,
    display_name: member.displayName ?? undefined,
    admin: member.isAdmin,
    bound: member.accountId !== null,
    acts_for: actsFor.length > 0 ? actsFor.sort() : undefined,
  });
}

/** An audit entry's ids allow fewer characters than a principal's. */
export function auditMember({ trail }: Call, id: string): void {
  trail.category('principal');
  const fitting = id.replace(/[@+/]/g, '_').slice(0, 128);
  trail.object(objectIdSchema.parse(fitting));
}

/** A member who has not been removed. */
export async function requireMember(
  call: Call,
  records: ContextRecords,
  id: string,
): Promise<Principal> {
  const member = (await records.principals.all()).find((other) => other.id === id);
  if (!member || member.status === 'removed') {
    throw new PcpError('not_found', 'no member has that id; list the members');
  }
  auditMember(call, id);
  return member;
}

/** Refuses to take away the powers of the one person who can still run the context. */
export async function requireReplaceable(
  { caller }: Call,
  records: ContextRecords,
  member: Principal,
): Promise<void> {
  if (member.id === (await records.control.current()).controller) {
    throw new PcpError('conflict', 'that is the controller; transfer the context first');
  }
  if (!member.isAdmin) {
    return;
  }
  const peers = (await records.principals.all()).filter(
    (other) => other.id !== member.id && other.isAdmin && other.status === 'active',
  );
  if (peers.length === 0) {
    throw new PcpError('conflict', 'that is the last admin; appoint another first');
  }
  // Every other slot ends by itself, and only an admin who can unlock hands the keys on.
  const holders = (await records.keys.slots.find({ kind: 'recovery' })).map(
    ({ principal }) => principal,
  );
  if (hasUserKeys(caller.context) && !peers.some(({ id }) => holders.includes(id))) {
    const advice = 'invite another, and wait until they have chosen a passphrase';
    throw new PcpError('conflict', `that is the last admin who holds the keys; ${advice}`);
  }
}
