import { DEFAULT_PARTITION } from '../../pcp/names.ts';
import type { OfferedBucket } from '../../people/consent.ts';
import type { GrantView } from '../../people/grant-view.ts';
import type { GrantedPartition, GrantTerms } from '../../store/context/grants.ts';

type Partitions = GrantTerms['partitions'];

export function levelField(name: string): string {
  return `bucket:${name}`;
}

/** A new grant starts with `default` alone. One that is updated starts with what it has. */
export function startingBuckets(
  offered: readonly OfferedBucket[] | undefined,
  updates: GrantView | undefined,
): Partitions {
  if (!offered || (updates && !updates.partitions)) {
    return updates?.partitions ?? null;
  }
  const wanted: GrantedPartition[] = updates?.partitions ?? [
    { name: DEFAULT_PARTITION, level: 'write' },
  ];
  return wanted.flatMap(({ name, level }) => {
    const levels = offered.find((bucket) => bucket.name === name)?.levels ?? [];
    const possible = levels.includes(level) ? level : levels.at(-1);
    return possible ? [{ name, level: possible }] : [];
  });
}

/** A bucket or level that the screen did not list is ignored. */
export function readBuckets(
  form: URLSearchParams,
  offered: readonly OfferedBucket[] | undefined,
  starting: Partitions,
): Partitions {
  if (!offered || !form.has('buckets')) {
    return starting;
  }
  if (form.get('buckets') === 'all') {
    return null;
  }
  const chosen = offered.flatMap(({ name, levels }) =>
    levels
      .filter((level) => level === form.get(levelField(name)))
      .map((level) => ({ name, level })),
  );
  // The order decides a grant's home bucket, which an update must not shift.
  const kept = (starting ?? []).flatMap(({ name }) => chosen.filter((one) => one.name === name));
  return [...new Set([...kept, ...chosen])];
}
