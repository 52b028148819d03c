import type { Command } from 'commander';
import { copyIntoBucket, copyOutOfBucket } from '../../people/buckets/copy.ts';
import { createBucket } from '../../people/buckets/create.ts';
import type { Bucket } from '../../people/buckets/list.ts';
import { pageCount } from '../bulk.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import type { JsonOption } from '../options.ts';
import { printJson, say } from '../output.ts';
import type { Session } from '../session.ts';
import { describeMembers, findBucket, requireBucket } from './views.ts';

export interface CopyOptions extends JsonOption {
  to: string;
  as?: string;
  sensitive?: boolean;
}

export async function copyBucket(
  source: Session,
  name: string,
  options: CopyOptions,
  command: Command,
): Promise<void> {
  const { to, as: copyName = name } = options;
  const target = await source.at(to);
  if (target.context.id === source.context.id) {
    throw new UsageError('--to must name another context. Within one, use: holdall move');
  }
  const { label, description } = await requireBucket(source, name);
  const existing = await findBucket(target, copyName);
  const audience = describeAudience(target, existing);
  await confirm(command, `This copies ${name} into the bucket ${copyName} of ${to}. ${audience}`);

  const read = (cursor?: string) =>
    source.run(copyOutOfBucket, { name, include_sensitive: options.sensitive, cursor });
  let batch = await read();
  if (!existing) {
    await target.run(createBucket, { name: copyName, label, description });
  }

  const total = { copied: 0, known: 0, sensitive_left_out: 0, taken_paths: [] as string[] };
  for (;;) {
    const result = await target.run(copyIntoBucket, { name: copyName, copies: batch.copies });
    total.copied += result.copied;
    total.known += result.known;
    total.taken_paths.push(...result.taken_paths);
    total.sensitive_left_out += batch.sensitive_left_out;
    if (!batch.next_cursor) {
      break;
    }
    batch = await read(batch.next_cursor);
  }

  if (options.json) {
    await printJson(total);
  }
  say(`Copied ${pageCount(total.copied)}. ${audience}`);
  if (total.known > 0) {
    say(`Copied before, and left as they are there: ${pageCount(total.known)}.`);
  }
  if (total.sensitive_left_out > 0) {
    say(`Left out as sensitive: ${pageCount(total.sensitive_left_out)}. --sensitive copies them.`);
  }
  for (const path of total.taken_paths) {
    say(`Not copied, since its path is taken there: ${path}`);
  }
  say(`To share it: holdall bucket share ${copyName} ID --role viewer --context ${to}`);
}

function describeAudience({ context }: Session, bucket: Bucket | undefined): string {
  const members = bucket && describeMembers(bucket);
  const readers = members
    ? `It can be read there by ${members}, and their clients`
    : 'It can be read there by you and your clients, and by those you share it with';
  return `${readers}. That context's controller, ${context.controller}, can read and export it.`;
}
