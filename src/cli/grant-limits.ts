import { type Command, InvalidArgumentError } from 'commander';
import { levelSchema } from '../pcp/rights.ts';
import type { GrantView } from '../people/grant-view.ts';
import type { GrantedPartition } from '../store/context/grants.ts';
import { bucketName } from './buckets/views.ts';
import { UsageError } from './failure.ts';
import { commaList } from './options.ts';
import type { Session } from './session.ts';

export interface LimitOptions {
  buckets?: GrantedPartition[];
  allBuckets?: boolean;
  review?: boolean;
}

/** As operations take them. What is absent stays as it is. */
export interface Limits {
  partitions?: GrantedPartition[] | null;
  needs_review?: boolean;
}

/** The options of every command that makes or changes a grant. */
export function addLimitOptions(command: Command): Command {
  return command
    .option('--buckets <names>', 'only these, such as work,home:read,inbox:propose', bucketList)
    .option('--all-buckets', 'every bucket, and later ones too')
    .option('--review', 'turn its changes into proposals')
    .option('--no-review', 'let its changes apply at once');
}

function bucketList(text: string): GrantedPartition[] {
  const buckets = commaList(text).map((item) => {
    const [name = '', given = 'write', ...rest] = item.split(':');
    const level = levelSchema.safeParse(given).data;
    if (!level || rest.length > 0) {
      throw new InvalidArgumentError('After a name, give :read, :propose or :write, or nothing.');
    }
    return { name, level };
  });
  if (buckets.length === 0) {
    throw new InvalidArgumentError('Name at least one bucket.');
  }
  return buckets;
}

export async function limitsOf(
  session: Session,
  { buckets, allBuckets, review }: LimitOptions,
): Promise<Limits> {
  if (buckets && allBuckets) {
    throw new UsageError('give either --buckets or --all-buckets.');
  }
  const named: GrantedPartition[] = [];
  for (const { name, level } of buckets ?? []) {
    named.push({ name: await bucketName(session, name), level });
  }
  return { partitions: allBuckets ? null : buckets && named, needs_review: review };
}

export function setsLimits({ partitions, needs_review }: Limits): boolean {
  return partitions !== undefined || needs_review !== undefined;
}

/** As `--buckets` takes them. */
export function spellBuckets({ partitions }: GrantView): string {
  const spelt = partitions?.map(({ name, level }) => `${name}:${level}`);
  return spelt ? spelt.join(',') || 'none' : 'all';
}

/** Sentences to follow another. Empty for a grant without limits. */
export function describeLimits(grant: GrantView): string {
  const buckets = grant.partitions ? ` Its buckets: ${spellBuckets(grant)}.` : '';
  return `${buckets}${grant.needs_review ? ' Its changes wait for review.' : ''}`;
}
