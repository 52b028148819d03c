import { z } from 'zod';
import { type Caller, hasRight } from '../../../access/caller.ts';
import { defineOperation, withScopes } from '../../../access/operation.ts';
import { mayAddTo } from '../../../memory/permissions.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { createBucket } from '../../../people/buckets/create.ts';
import { partitionsOf, viewPartition } from '../../../people/buckets/views.ts';
import type { Partition } from '../../../store/context/partitions.ts';
import { CHANGES, defineTool, READS } from '../../tool.ts';
import { translate } from '../../translate.ts';
import { fitting, inline, lines, markdownSchema, withData } from './markdown.ts';

/** The same words whether the bucket is absent or hidden. */
export function requireBucket(caller: Caller, name: string): void {
  if (!caller.rights.has(name)) {
    throw new PcpError('not_found', 'no bucket has that id; call get_user_memory_buckets');
  }
}

export function nameOf(caller: Caller, partition: Partition): string {
  return inline(viewPartition(caller, partition).label ?? partition.name);
}

function ownerOf({ context }: Caller, { owner }: Partition): string {
  return owner ?? context.controller;
}

function isOwn(caller: Caller, partition: Partition): boolean {
  return ownerOf(caller, partition) === (caller.onBehalfOf ?? caller.principal);
}

/** What this client can do there, which may be less than its person can. */
function roleIn(caller: Caller, name: string): string {
  if (hasRight(caller, name, 'write')) {
    return 'editor';
  }
  return mayAddTo(caller, name) ? 'contributor' : 'viewer';
}

function entryOf(caller: Caller, partition: Partition, items: number, isBrief: boolean): string {
  const { name, description } = viewPartition(caller, partition);
  const sharing = isOwn(caller, partition)
    ? ''
    : `, role: ${roleIn(caller, name)}, shared by ${inline(ownerOf(caller, partition))}`;
  return lines(
    `- **${nameOf(caller, partition)}** (id: \`${name}\`, ${items} items${sharing})`,
    !isBrief && description && `  Description: ${inline(description)}`,
  );
}

export const getBucketsTool = defineTool({
  title: 'List memory buckets',
  description:
    "Call this first, and before saving anything. It lists the user's own buckets and those " +
    'shared with them, with the id that the other tools take as profile_id.',
  hints: READS,
  operation: defineOperation({
    action: 'get_user_memory_buckets',
    input: z.object({}),
    output: markdownSchema,
    admit: withScopes('memory:read'),
    categories: ['partition'],
    async run(call) {
      const { caller } = call;
      const all = await partitionsOf(call);
      const counts = await call.records.pages.countByPartition();
      const own = all.filter((partition) => isOwn(caller, partition));
      const ordered = [...own, ...all.filter((partition) => !isOwn(caller, partition))];
      const entries = (isBrief: boolean): string[] =>
        fitting(ordered.map((each) => entryOf(caller, each, counts.get(each.name) ?? 0, isBrief)));

      const full = entries(false);
      const shown = full.length === all.length ? full : entries(true);
      call.trail.count({ returned: shown.length });
      return withData(
        `Total: ${all.length} memory buckets`,
        lines(`## Owned buckets (${own.length})`, ...shown.slice(0, own.length)),
        lines(`## Shared buckets (${all.length - own.length})`, ...shown.slice(own.length)),
        shown.length < all.length &&
          `${all.length - shown.length} more did not fit. search_memory covers them too.`,
      );
    },
  }),
});

export const createBucketTool = defineTool({
  title: 'Create memory bucket',
  description:
    'Call this only when no bucket from get_user_memory_buckets suits, and the user has agreed ' +
    'to a new one. Nobody else can see it until they share it.',
  hints: CHANGES,
  operation: translate(createBucket, {
    action: 'create_memory_bucket',
    input: z.object({ bucket_name: z.string().describe('What the user wants to call it.') }),
    output: markdownSchema,
    toBase: ({ bucket_name }) => ({ label: bucket_name }),
    fromBase: ({ name, created }, { bucket_name }) => ({
      result: lines(
        created ? 'Memory bucket created.' : 'That memory bucket exists already.',
        `- Name: ${inline(bucket_name)}`,
        `- Bucket ID: \`${name}\``,
      ),
    }),
  }),
});
