import { z } from 'zod';
import { hasRight } from '../../access/caller.ts';
import { defineOperation, inPerson } from '../../access/operation.ts';
import { commitPages, type MemoryServices } from '../../memory/commit.ts';
import { PcpError } from '../../pcp/errors.ts';
import { DEFAULT_PARTITION, labelSchema, partitionSchema } from '../../pcp/names.ts';
import { roleSchema } from '../../pcp/rights.ts';
import { invalidInput } from '../../pcp/validation.ts';
import { auditMember, memberIdSchema } from '../members/roll.ts';
import { descriptionSchema } from './create.ts';
import { giveRole } from './roles.ts';
import { partitionViewSchema, requireManaged, viewPartition } from './views.ts';

/** Few enough to keep the transaction short. */
const PAGES_PER_CALL = 200;

/** A bucket's name never changes. An empty label or description removes it. */
export const describeBucket = defineOperation({
  action: 'partition.describe',
  input: z.object({
    name: partitionSchema,
    label: labelSchema.or(z.literal('')).optional(),
    description: descriptionSchema.optional(),
  }),
  output: partitionViewSchema,
  admit: inPerson,
  categories: ['partition'],
  run(call, input) {
    return call.commit(async (records) => {
      const before = await requireManaged(call, records, input.name);
      const after = {
        ...before,
        label: (input.label ?? before.label) || undefined,
        description: (input.description ?? before.description) || undefined,
      };
      await records.partitions.save(after);
      return viewPartition(call.caller, after);
    });
  },
});

/** Gives a principal a role on a bucket. With the role null, takes all their rights there away. */
export const shareBucket = defineOperation({
  action: 'partition.share',
  input: z.object({
    name: partitionSchema,
    principal: memberIdSchema,
    role: roleSchema.nullable(),
  }),
  output: z.object({}),
  admit: inPerson,
  categories: ['partition'],
  run(call, { name, principal, role }) {
    return call.commit(async (records) => {
      const partition = await requireManaged(call, records, name);
      const member = (await records.principals.all()).find(({ id }) => id === principal);
      if (!member || member.status === 'removed') {
        throw new PcpError('not_found', 'no member has that id; add them to this context first');
      }
      auditMember(call, principal);
      if (principal === partition.owner && role !== 'reviewer') {
        throw invalidInput(["principal: a bucket's owner keeps every right on it"]);
      }
      await giveRole(call, records, { partition: name, principal }, role);
      return {};
    });
  },
});

/** Deletes some of a bucket's pages, with undo. Call it again until `done`. */
export const emptyBucket = defineOperation({
  action: 'partition.empty',
  input: z.object({ name: partitionSchema }),
  output: z.object({ deleted: z.int(), done: z.boolean() }),
  admit: inPerson,
  categories: ['partition', 'memory'],
  run(call, { name }, services: MemoryServices) {
    return commitPages(call, services, async (records) => {
      await requireManaged(call, records, name);
      if (!hasRight(call.caller, name, 'write')) {
        throw new PcpError('forbidden', 'you may not write in that bucket; share it with yourself');
      }
      const pages = await records.pages.inPartition(name, PAGES_PER_CALL);
      for (const page of pages) {
        call.trail.page(page);
        await records.pageChanges.moveToBin(page);
      }
      call.trail.count({ deleted: pages.length });
      return { deleted: pages.length, done: pages.length < PAGES_PER_CALL };
    });
  },
});

export const removeBucket = defineOperation({
  action: 'partition.remove',
  input: z.object({ name: partitionSchema }),
  output: z.object({}),
  admit: inPerson,
  categories: ['partition'],
  run(call, { name }) {
    return call.commit(async (records) => {
      await requireManaged(call, records, name);
      if (name === DEFAULT_PARTITION) {
        throw invalidInput(['name: every context has the bucket default']);
      }
      if (await records.partitions.holdsPages(name)) {
        throw new PcpError(
          'conflict',
          'that bucket holds pages or proposals; move them, or empty it',
        );
      }
      await records.partitions.remove(name);
      // Or a later bucket of the same name would be theirs unasked.
      for (const grant of await records.grants.all()) {
        if (grant.partitions?.some((given) => given.name === name)) {
          const partitions = grant.partitions.filter((given) => given.name !== name);
          await records.grants.setTerms(grant, { ...grant, partitions });
          call.trail.category('grant');
          call.trail.object(grant.id);
        }
      }
      return {};
    });
  },
});
