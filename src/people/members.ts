import { z } from 'zod';
import { type Custody, hasUserKeys } from '../access/custody.ts';
import { type Call, controllerInPerson, defineOperation, inPerson } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { DEFAULT_PARTITION, isHuman, isOrganization, labelSchema } from '../pcp/names.ts';
import { roleSchema } from '../pcp/rights.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { Principal } from '../store/context/principals.ts';
import { giveRole } from './buckets/roles.ts';
import { declareFeature } from './features.ts';
import { offboard, stepDown } from './members/offboarding.ts';
import {
  auditMember,
  memberIdSchema,
  memberViewSchema,
  requireMember,
  requireReplaceable,
  viewMember,
} from './members/roll.ts';

/** A new member has no rights until a bucket is shared with them. `role` shares `default`. */
export const addMember = defineOperation({
  action: 'principal.add',
  input: z.object({
    id: memberIdSchema,
    display_name: labelSchema.optional(),
    role: roleSchema.optional(),
    admin: z.boolean().default(false),
  }),
  output: memberViewSchema,
  admit: controllerInPerson,
  categories: ['principal'],
  run(call, { id, display_name, role, admin }) {
    if (call.caller.context.kind === 'personal' && isHuman(id)) {
      throw invalidInput(['id: a personal context has one person; make a team context to share']);
    }
    return call.commit(async (records) => {
      if ((await records.principals.all()).some((other) => other.id === id)) {
        throw new PcpError('conflict', 'a member has or had that id; choose another');
      }
      const member: Principal = {
        id,
        status: 'active',
        displayName: display_name ?? null,
        isAdmin: admin,
        accountId: null,
      };
      checkAdmin(call, member);
      // Before they join, or they would be given the rights that everyone had until now.
      await declareFeature(call, records, 'partitions');
      await records.principals.save(member);
      auditMember(call, id);
      if (role) {
        await giveRole(call, records, { partition: DEFAULT_PARTITION, principal: id }, role);
        call.trail.category('partition');
        call.trail.partition(DEFAULT_PARTITION);
      }
      return viewMember(member, []);
    });
  },
});

function checkAdmin({ caller }: Call, { id, isAdmin }: Principal): void {
  if (isAdmin && !(isHuman(id) && isOrganization(caller.context.controller))) {
    throw invalidInput(["admin: only a person in an organization's context can be one"]);
  }
}

/** Every member sees the others, so as to share buckets with them. */
export const listMembers = defineOperation({
  action: 'principal.list',
  input: z.object({ include_removed: z.boolean().default(false) }),
  output: z.object({ controller: z.string(), members: z.array(memberViewSchema) }),
  admit: inPerson,
  worksLocked: true,
  categories: ['principal'],
  async run({ caller, records, trail }, { include_removed }) {
    const delegations = await records.principals.delegations();
    const linked = new Set(await records.provider.linkedPrincipals());
    const members = (await records.principals.all())
      .filter(({ status }) => include_removed || status !== 'removed')
      .map((member) => ({
        ...viewMember(member, delegations),
        ...(linked.has(member.id) && { linked: true as const }),
      }));
    trail.count({ returned: members.length });
    return { controller: caller.context.controller, members };
  },
});

/** A suspended member keeps their grants and rights, and none of them works until they resume. */
export const updateMember = defineOperation({
  action: 'principal.update',
  input: z.object({
    id: memberIdSchema,
    display_name: labelSchema.nullable().optional(),
    admin: z.boolean().optional(),
    status: z.enum(['active', 'suspended']).optional(),
  }),
  output: memberViewSchema,
  admit: controllerInPerson,
  endsKeyCopies: true,
  categories: ['principal'],
  run(call, { id, display_name, admin, status }) {
    return call.commit(async (records) => {
      const before = await requireMember(call, records, id);
      const after = {
        ...before,
        displayName: display_name === undefined ? before.displayName : display_name,
        isAdmin: admin ?? before.isAdmin,
        status: status ?? before.status,
      };
      checkAdmin(call, after);
      if (status === 'suspended' || (before.isAdmin && !after.isAdmin)) {
        await stepDown(call, records, before);
      }
      await records.principals.save(after);
      return viewMember(after, await records.principals.delegations());
    });
  },
});

export const removeMember = defineOperation({
  action: 'principal.remove',
  input: z.object({ id: memberIdSchema }),
  output: z.object({
    revoked_grants: z.int(),
    kept_buckets: z.array(z.string()),
    /** What is stored stays under keys that they could open, until the rotation is finished. */
    rotation_begun: z.literal(true).optional(),
  }),
  admit: controllerInPerson,
  endsKeyCopies: true,
  categories: ['principal'],
  run(call, { id }, { custody }: { custody: Custody }) {
    const { context, keys } = call.caller;
    return call.commit(async (records) => {
      const member = await requireMember(call, records, id);
      await requireReplaceable(call, records, member);
      const outcome = await offboard(call, records, member);
      // They could unwrap the keys, so what is written from now on gets others (PCP §9.1.7).
      if (!hasUserKeys(context)) {
        return outcome;
      }
      call.trail.category('key');
      await custody.replaceKeys(records, context, keys.withSuccessors());
      return { ...outcome, rotation_begun: true as const };
    });
  },
});
