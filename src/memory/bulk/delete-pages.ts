import { z } from 'zod';
import { defineOperation, inPerson } from '../../access/operation.ts';
import { labelSchema, partitionSchema, principalSchema } from '../../pcp/names.ts';
import { utcSchema } from '../../pcp/time.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { MemoryServices } from '../commit.ts';
import { updatePage } from '../save.ts';
import { batchKeys, changeBatch, tallySchema } from './batches.ts';

/** Deletes, with undo, the pages that one client created. */
export const deleteClientPages = defineOperation({
  action: 'memory.delete_by_client',
  input: z.object({
    client: labelSchema,
    /** Whose client, since colleagues' assistants share a name. Default: the caller's. */
    principal: principalSchema.optional(),
    since: utcSchema.optional(),
    ...batchKeys,
  }),
  output: tallySchema,
  admit: inPerson,
  categories: ['memory'],
  run(call, input, services: MemoryServices) {
    const { client, principal = call.caller.principal, since } = input;
    const isRecent = ({ frontmatter }: Page) =>
      since === undefined || Date.parse(frontmatter.recorded_at ?? '') >= Date.parse(since);
    return changeBatch(call, services, input, {
      walk: {},
      isMeant: (page) =>
        page.frontmatter.source?.client === client &&
        page.frontmatter.source.principal === principal &&
        isRecent(page),
      async apply(records, page) {
        await records.pageChanges.moveToBin(page);
        return true;
      },
      countsAs: 'deleted',
    });
  },
});

/** Undoes a bulk deletion. A page whose path has been taken stays deleted. */
export const undeletePages = defineOperation({
  action: 'memory.undelete_many',
  input: z.object({
    deleted_from: utcSchema,
    deleted_until: utcSchema,
    client: labelSchema.optional(),
    partition: partitionSchema.optional(),
    cursor: batchKeys.cursor,
  }),
  output: tallySchema,
  admit: inPerson,
  categories: ['memory'],
  run(call, { client, partition, cursor, ...times }, services: MemoryServices) {
    const deleted = {
      from: Date.parse(times.deleted_from),
      until: Date.parse(times.deleted_until),
    };
    const position = { dry_run: false, cursor };
    return changeBatch(call, services, position, {
      walk: { partition, deleted },
      isMeant: ({ frontmatter }) => client === undefined || frontmatter.source?.client === client,
      async apply(records, page) {
        const isFree = await records.pageChanges.claimPath(page.path);
        if (isFree) {
          await updatePage(call, records, page, page);
        }
        return isFree;
      },
      countsAs: 'written',
    });
  },
});
