import { type Caller, isAtCommandLine, isController } from '../access/caller.ts';
import type { Call } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { isHuman } from '../pcp/names.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant } from '../store/context/grants.ts';
import { requireMember } from './members/roll.ts';

type Subject = Pick<Grant, 'principal' | 'onBehalfOf'>;

/** Whether the caller may hold a secret that acts as this subject. */
export function mayActAs(caller: Caller, { principal, onBehalfOf }: Subject): boolean {
  if ((onBehalfOf ?? principal) === caller.principal) {
    return true;
  }
  // The operator holds the data anyway. A controller in a browser must not pose as a colleague.
  return isController(caller) && (!isHuman(principal) || isAtCommandLine(caller));
}

/** Checks whom a new token would act as, and notes in the log when that is somebody else. */
export async function checkSubject(
  call: Call,
  records: ContextRecords,
  subject: Subject,
): Promise<void> {
  const { principal, onBehalfOf } = subject;
  if (!mayActAs(call.caller, subject)) {
    const others = isController(call.caller) ? 'an agent' : 'an agent that acts for you';
    throw new PcpError('forbidden', `you can make a token only for yourself or for ${others}`);
  }
  if (principal !== call.caller.principal) {
    await requireMember(call, records, principal);
  }
  if (onBehalfOf === undefined) {
    return;
  }
  await requireMember(call, records, onBehalfOf);
  const delegations = await records.principals.delegations();
  if (!delegations.some(({ agent, human }) => agent === principal && human === onBehalfOf)) {
    const advice = 'the controller can allow it with "holdall member delegate"';
    throw new PcpError('forbidden', `that principal may not act for that person; ${advice}`);
  }
}
