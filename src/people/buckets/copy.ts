// A copy between contexts is two operations, one in each, and neither learns of the other context.
import { z } from 'zod';
import { type Call, defineOperation, inPerson } from '../../access/operation.ts';
import { authorOf } from '../../memory/authors.ts';
import { nextBatch } from '../../memory/bulk/batches.ts';
import { commitPages, type MemoryServices } from '../../memory/commit.ts';
import { checkMayWriteIn } from '../../memory/permissions.ts';
import { compose, inPartition } from '../../memory/save.ts';
import { PcpError } from '../../pcp/errors.ts';
import { without, withoutAbsent } from '../../pcp/json.ts';
import { cursorSchema, partitionSchema, pathSchema } from '../../pcp/names.ts';
import { isSensitive, partitionOf } from '../../pcp/page-summary.ts';
import { toUtc } from '../../pcp/time.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';

/** They tell of the context that a page lies in: its people, its clients and its past. */
const LOCAL_KEYS = [
  'x_former_paths',
  'id',
  'partition',
  'source',
  'review',
  'x_edited_by',
  'x_import',
];

const copySchema = z.object({
  /** The same for every copy of one page, and meaningless outside its context. */
  mark: z.string().max(100),
  path: pathSchema,
  frontmatter: z.record(z.string(), z.unknown()),
  body: z.string(),
});

type Copy = z.infer<typeof copySchema>;

export const copyOutOfBucket = defineOperation({
  action: 'partition.copy_out',
  input: z.object({
    name: partitionSchema,
    include_sensitive: z.boolean().default(false),
    cursor: cursorSchema.optional(),
  }),
  output: z.object({
    copies: z.array(copySchema),
    sensitive_left_out: z.int(),
    next_cursor: z.string().optional(),
  }),
  admit: inPerson,
  categories: ['partition', 'memory'],
  async run(call, { name, include_sensitive, cursor }) {
    if (!call.caller.rights.has(name)) {
      throw new PcpError('not_found', 'no bucket that you can read has that name');
    }
    call.trail.partition(name);
    const isCopied = ({ frontmatter }: Page) =>
      partitionOf(frontmatter) === name && (include_sensitive || !isSensitive(frontmatter));

    const { batch, ...position } = await nextBatch(call, call.records, { partition: name }, cursor);
    const copies: Copy[] = [];
    for (const page of batch.filter(isCopied)) {
      call.trail.page(page);
      copies.push(await copyOf(call, page, isCopied));
    }
    call.trail.count({ returned: copies.length });
    return { copies, sensitive_left_out: batch.length - copies.length, ...position };
  },
});

/** A link to a page that stays behind would give its path away, so it is dropped. */
async function copyOf(call: Call, page: Page, isCopied: (page: Page) => boolean): Promise<Copy> {
  const { path, body, frontmatter } = page;
  const { derived_from, relations } = frontmatter;
  const comesAlong = new Set<string>();
  for (const target of [...(derived_from ?? []), ...(relations ?? []).map((r) => r.target)]) {
    const linked = await call.records.pages.byPath(target);
    if (linked && isCopied(linked)) {
      comesAlong.add(target);
    }
  }
  return {
    mark: call.caller.keys.digest('copy', frontmatter.id ?? path).toString('hex'),
    path,
    body,
    frontmatter: withoutAbsent({
      ...without(frontmatter, LOCAL_KEYS),
      derived_from: derived_from?.filter((target) => comesAlong.has(target)),
      relations: relations?.filter(({ target }) => comesAlong.has(target)),
    }),
  };
}

/** Overwrites nothing. A page that was copied before stays as it is, even if moved or deleted. */
export const copyIntoBucket = defineOperation({
  action: 'partition.copy_in',
  input: z.object({ name: partitionSchema, copies: z.array(copySchema).max(100) }),
  output: z.object({ copied: z.int(), known: z.int(), taken_paths: z.array(z.string()) }),
  admit: inPerson,
  categories: ['partition', 'memory'],
  run(call, { name, copies }, services: MemoryServices) {
    checkMayWriteIn(call.caller, name);
    call.trail.partition(name);
    return commitPages(call, services, async (records) => {
      const result = { copied: 0, known: 0, taken_paths: [] as string[] };
      for (const copy of copies) {
        const id = idOf(call, copy);
        if (await records.pageChanges.isIdInUse(id)) {
          result.known += 1;
        } else if (await records.pageChanges.claimPath(copy.path)) {
          await store(call, records, copy, id, name);
          result.copied += 1;
        } else {
          result.taken_paths.push(copy.path);
        }
      }
      call.trail.count({ written: result.copied });
      return result;
    });
  },
});

/** Keyed again here, so that the id says nothing of the original. */
function idOf({ caller }: Call, { mark }: Copy): string {
  return `pg_${caller.keys.digest('copy', `${caller.principal} ${mark}`).toString('hex', 0, 12)}`;
}

async function store(
  call: Call,
  records: ContextRecords,
  { path, body, frontmatter }: Copy,
  id: string,
  partition: string,
): Promise<void> {
  const author = authorOf(call.caller);
  const stamped = {
    ...without(frontmatter, LOCAL_KEYS),
    updated: toUtc(call.now),
    id,
    recorded_at: toUtc(call.now),
    source: { origin: 'user', ...author },
  };
  const content = compose(inPartition({ path, body, frontmatter: stamped }, partition), author);
  call.trail.page(await records.pageChanges.create(content));
}
