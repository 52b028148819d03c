import { nameKey } from '../../pcp/links.ts';
import { partitionSchema } from '../../pcp/names.ts';
import { joinRights, ROLE_RIGHTS, roleSchema } from '../../pcp/rights.ts';
import { type Bucket, listBuckets } from '../../people/buckets/list.ts';
import { listGrants } from '../../people/grants.ts';
import { commandFor } from '../advice.ts';
import { UsageError } from '../failure.ts';
import type { JsonOption } from '../options.ts';
import { oneLine, printListing, say } from '../output.ts';
import type { Session } from '../session.ts';

export async function findBucket({ run }: Session, name: string): Promise<Bucket | undefined> {
  return (await run(listBuckets)).buckets.find((bucket) => bucket.name === name);
}

/** By its name, or as the dashboard shows it: by its label, and with capitals and spaces. */
export async function requireBucket(session: Session, typed: string): Promise<Bucket> {
  const { buckets } = await session.run(listBuckets);
  const alike = buckets.filter(({ name, label }) =>
    [name, label ?? name].map(nameKey).includes(nameKey(typed)),
  );
  const [bucket, other] = alike.some(({ name }) => name === typed)
    ? alike.filter(({ name }) => name === typed)
    : alike;
  if (!bucket || other) {
    const problem = bucket ? 'several buckets go by that' : 'no bucket has that name';
    throw new UsageError(`${problem}. See: ${commandFor(session, 'bucket list')}`);
  }
  return bucket;
}

/** For a command that would only find nothing in a bucket that is not there. */
export async function existingBucketName(
  session: Session,
  typed: string | undefined,
): Promise<string | undefined> {
  return typed === undefined ? undefined : (await requireBucket(session, typed)).name;
}

/** What can be a name is taken for one, and the operation judges it. */
export async function bucketName<Typed extends string | undefined>(
  session: Session,
  typed: Typed,
): Promise<string | Typed> {
  const isName = typed === undefined || partitionSchema.safeParse(typed).success;
  return isName ? typed : (await requireBucket(session, typed)).name;
}

export async function printBuckets(session: Session, options: JsonOption): Promise<void> {
  const { buckets } = await session.run(listBuckets);
  await printListing(options, {
    json: { buckets },
    heading: ['NAME', 'LABEL', 'PAGES', 'PEOPLE', 'DESCRIPTION'],
    rows: buckets.map((bucket) => [
      bucket.name,
      bucket.label,
      bucket.access.includes('read') ? bucket.pages : 'hidden',
      describeMembers(bucket),
      bucket.description,
    ]),
    whenEmpty: `You have no buckets. Make one with: ${commandFor(session, 'bucket create NAME')}`,
  });
}

export function describeMembers({ members = [] }: Bucket): string {
  const described = members.map(({ principal, rights }) => {
    const held = joinRights(rights);
    const role = roleSchema.options.find((name) => joinRights(ROLE_RIGHTS[name]) === held);
    return `${principal} (${role ?? held})`;
  });
  return described.join(', ');
}

/** People expect a new bucket to be private, but a grant that was never narrowed reaches it. */
export async function warnOfOpenGrants(session: Session, name: string): Promise<void> {
  const { owner } = await requireBucket(session, name);
  const readers = (await session.run(listGrants)).grants.filter(
    (grant) =>
      grant.principal === owner && !grant.partitions && grant.scopes.includes('memory:read'),
  );
  if (readers.length > 0) {
    const names = readers.map(({ client }) => oneLine(client.name)).join(', ');
    say(`These clients have all your buckets, so they can read this one too: ${names}.`);
    say(`To narrow one: ${commandFor(session, 'grants edit NAME --buckets default')}`);
  }
}
