import { z } from 'zod';
import { isController } from '../access/caller.ts';
import { controllerInPerson, defineOperation, inPerson } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { isHuman } from '../pcp/names.ts';
import { declareFeature } from './features.ts';
import { revokeGrants } from './grants.ts';
import { memberIdSchema, requireMember } from './members/roll.ts';

const delegationSchema = z.object({
  agent: memberIdSchema.refine((id) => !isHuman(id), 'must be an agent, such as agent:scribe'),
  human: memberIdSchema.refine(isHuman, 'must be a person'),
});

/** Lets an agent hold grants that act for a person (PCP §7.4). It changes no existing grant. */
export const addDelegation = defineOperation({
  action: 'principal.delegate',
  input: delegationSchema,
  output: z.object({}),
  admit: controllerInPerson,
  categories: ['principal'],
  run(call, { agent, human }) {
    return call.commit(async (records) => {
      await requireMember(call, records, agent);
      await requireMember(call, records, human);
      await declareFeature(call, records, 'delegation');
      await records.principals.addDelegation({ agent, human });
      return {};
    });
  },
});

/** Its grants end with it, so that delegating again revives none. */
export const removeDelegation = defineOperation({
  action: 'principal.end_delegation',
  input: delegationSchema,
  output: z.object({ revoked_grants: z.int() }),
  admit: inPerson,
  endsKeyCopies: true,
  categories: ['principal'],
  run(call, { agent, human }) {
    if (!isController(call.caller) && human !== call.caller.principal) {
      throw new PcpError('forbidden', 'only the controller or that person can end a delegation');
    }
    return call.commit(async (records) => {
      await requireMember(call, records, agent);
      await requireMember(call, records, human);
      await records.principals.removeDelegation({ agent, human });
      const revoked_grants = await revokeGrants(
        call,
        records,
        (grant) => grant.principal === agent && grant.onBehalfOf === human,
      );
      return { revoked_grants };
    });
  },
});
