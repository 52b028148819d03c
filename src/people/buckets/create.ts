import { z } from 'zod';
import { isController } from '../../access/caller.ts';
import { type Admit, type Call, defineOperation, withScopes } from '../../access/operation.ts';
import { newId } from '../../keys/random.ts';
import { PcpError } from '../../pcp/errors.ts';
import { labelSchema, partitionSchema, slugOf } from '../../pcp/names.ts';
import { RIGHTS } from '../../pcp/rights.ts';
import { invalidInput } from '../../pcp/validation.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Partition } from '../../store/context/partitions.ts';
import { declareFeature } from '../features.ts';

const MAX_BUCKETS_EACH = 200;

export const descriptionSchema = z.string().trim().max(500);

const inputSchema = z.object({
  label: labelSchema.optional().describe('What people call it, such as "Kitchen renovation".'),
  description: descriptionSchema.optional().describe('What belongs in it, in a sentence.'),
  name: partitionSchema.optional().describe('Its permanent name. Default: made from the label.'),
});

type NewBucket = z.infer<typeof inputSchema>;

/** A grant with chosen buckets never gains another by itself, and a delegated one reads for two. */
const admit: Admit = (caller) => {
  if (caller.grant?.partitions || caller.grant?.needsReview || caller.onBehalfOf) {
    return new PcpError(
      'forbidden',
      'this client is limited, so ask the user to create the bucket',
    );
  }
  return withScopes('ext.bucket:write')(caller);
};

/** Only its creator can use a new bucket, until they share it. */
export const createBucket = defineOperation({
  action: 'bucket_create',
  input: inputSchema,
  output: z.object({ name: z.string(), created: z.boolean() }),
  admit,
  categories: ['partition', 'ext.bucket'],
  run: (call, input) => call.commit((records) => addBucket(call, records, input)),
});

/** Creating the same bucket again finds the first. */
export async function addBucket(
  call: Call,
  records: ContextRecords,
  { name: asked, label, description }: NewBucket,
): Promise<{ name: string; created: boolean }> {
  const { caller } = call;
  const title = label ?? asked;
  if (title === undefined) {
    throw invalidInput(['give a label or a name']);
  }
  const all = await records.partitions.all();
  const own = all.filter(({ owner }) => owner === caller.principal);
  const namesExactly = isController(caller);
  const repeated = own.find(
    (other) =>
      (other.label ?? other.name) === title &&
      (!namesExactly || other.name === (asked ?? other.name)),
  );
  if (repeated) {
    call.trail.partition(repeated.name);
    return { name: repeated.name, created: false };
  }
  if (own.length >= MAX_BUCKETS_EACH) {
    throw new PcpError('too_large', `you have ${MAX_BUCKETS_EACH} buckets; remove one first`);
  }

  const name = namesExactly ? controllersName(all, asked, title) : unguessable(asked ?? title);
  await declareFeature(call, records, 'partitions');
  await records.partitions.save({
    name,
    owner: caller.principal,
    label: title === name ? undefined : title,
    description: description || undefined,
  });
  await records.partitions.setAccess({
    partition: name,
    principal: caller.principal,
    rights: [...RIGHTS],
  });
  call.trail.partition(name);
  return { name, created: true };
}

function controllersName(
  all: readonly Partition[],
  asked: string | undefined,
  title: string,
): string {
  const name = asked ?? slugOf(title);
  if (name && !all.some((other) => other.name === name)) {
    return name;
  }
  if (asked) {
    throw new PcpError('conflict', 'a bucket has that name; choose another');
  }
  return unguessable(title);
}

/** Were a member told that a name is taken, they would learn of a bucket that they cannot read. */
function unguessable(title: string): string {
  return newId(slugOf(title) || 'bucket')
    .slice(0, -10)
    .replace('_', '-');
}
