import { z } from 'zod';
import { type Caller, hasRight, isController } from '../../access/caller.ts';
import type { Call } from '../../access/operation.ts';
import { homePartition, mayAddTo, usesReview } from '../../memory/permissions.ts';
import { PcpError } from '../../pcp/errors.ts';
import { partitionSchema, principalSchema } from '../../pcp/names.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { ArchiveFacts } from './detect.ts';

export const CONFLICT_MODES = ['revise', 'skip', 'rename', 'replace'] as const;

/** Named as in PCP's management API. */
export const optionsSchema = z.object({
  dry_run: z.boolean().default(false),
  on_conflict: z.enum(CONFLICT_MODES).optional(),
  partition: partitionSchema.optional(),
  partition_map: z.record(z.string().max(64), partitionSchema).default({}),
  principal_map: z.record(principalSchema, principalSchema).default({}),
  approve_all: z.boolean().default(false),
});

export type ImportOptions = z.infer<typeof optionsSchema>;

/** How one import treats its pages, with every default filled in. */
export interface Terms {
  isDryRun: boolean;
  onConflict: (typeof CONFLICT_MODES)[number];
  partition: string;
  partitions: ReadonlyMap<string, string>;
  principals: ReadonlyMap<string, string>;
  approvesAll: boolean;
  archive?: ArchiveFacts;
}

export function termsOf(caller: Caller, options: ImportOptions, archive?: ArchiveFacts): Terms {
  return {
    isDryRun: options.dry_run,
    onConflict: options.on_conflict ?? (usesReview(caller) ? 'revise' : 'skip'),
    partition: options.partition ?? homePartition(caller),
    partitions: new Map(Object.entries(options.partition_map)),
    principals: new Map(Object.entries(options.principal_map)),
    approvesAll: options.approve_all,
    archive,
  };
}

export function targetPartition(terms: Terms, sourcePartition: string): string {
  return terms.partitions.get(sourcePartition) ?? terms.partition;
}

function targetsOf(terms: Terms): string[] {
  const used = terms.archive?.partitions.map((name) => targetPartition(terms, name));
  return [...(used ?? [terms.partition]), ...terms.partitions.values()];
}

/** An import can take minutes, and a bucket or a member can be removed meanwhile. */
export async function checkStillAllowed(
  { principal }: Caller,
  records: ContextRecords,
  terms: Terms,
): Promise<void> {
  const buckets = (await records.partitions.all()).map(({ name }) => name);
  const gone = targetsOf(terms).find((name) => !buckets.includes(name));
  if (gone) {
    throw new PcpError('conflict', `the bucket ${gone} was removed during the import`);
  }
  const members = await records.principals.all();
  if (!members.some(({ id, status }) => id === principal && status === 'active')) {
    throw new PcpError('forbidden', 'your access ended during the import');
  }
}

/** Why the whole import must be rejected before anything is written, if it must (PCP §8.7.1). */
export async function objectionTo(call: Call, terms: Terms): Promise<string | undefined> {
  const { caller } = call;
  for (const name of targetsOf(terms)) {
    if (!mayAddTo(caller, name)) {
      return `you may add pages to no bucket named ${name}; an import never creates one`;
    }
    if (terms.onConflict === 'replace' && !hasRight(caller, name, 'write')) {
      return `replacing pages needs the right to write in ${name}`;
    }
  }
  if (terms.onConflict === 'revise' && !usesReview(caller)) {
    return 'this context does not use review, so it has no revisions; choose replace or rename';
  }
  if (terms.approvesAll && usesReview(caller) && !isController(caller)) {
    return "only the context's controller can approve a whole import";
  }
  if (terms.principals.size === 0) {
    return undefined;
  }
  if (!isController(caller)) {
    return "only the context's controller can map principals";
  }
  const known = new Set((await call.records.principals.all()).map(({ id }) => id));
  const stranger = [...terms.principals.values()].find((id) => !known.has(id));
  return stranger && `${stranger} is no principal of this context; add that member first`;
}
