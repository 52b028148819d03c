import { findInBin, findPage } from '../../memory/locate.ts';
import { addressOfRef, refOf } from '../../memory/reference.ts';
import { isSensitive, partitionOf } from '../../pcp/page-summary.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';

const PAGES_PER_READ = 200;

/** Which pages belong in the folder. */
export interface Selection {
  partition: string;
  sensitive: boolean;
}

export interface Found {
  page: Page;
  isDeleted: boolean;
}

export function isSelected({ partition, sensitive }: Selection, { frontmatter }: Page): boolean {
  return partitionOf(frontmatter) === partition && (sensitive || !isSensitive(frontmatter));
}

/** In any bucket, and in the bin too. */
export async function findByRef(records: ContextRecords, ref: string): Promise<Found | undefined> {
  const current = await findPage(records, addressOfRef(ref));
  const page = current ?? (await findInBin(records, { id: ref }));
  return page && { page, isDeleted: !current };
}

export interface Bucket {
  /** When each selected page was updated, by its ref. */
  times: Map<string, number>;
  /** Those that are new or changed, by their refs. */
  opened: Map<string, Page>;
}

/** Opens no page whose time is known already. */
export async function readBucket(
  { pages }: ContextRecords,
  selection: Selection,
  known: ReadonlyMap<string, number>,
): Promise<Bucket> {
  const bucket: Bucket = { times: new Map(), opened: new Map() };
  const keys: number[] = [];
  for (const { key, id, updated_at } of await pages.times(selection)) {
    if (id !== null && known.get(id) === updated_at) {
      bucket.times.set(id, updated_at);
    } else {
      keys.push(key);
    }
  }
  for (let start = 0; start < keys.length; start += PAGES_PER_READ) {
    const some = await pages.byKeys(keys.slice(start, start + PAGES_PER_READ));
    for (const page of some.filter((one) => isSelected(selection, one))) {
      bucket.times.set(refOf(page), Date.parse(page.frontmatter.updated));
      bucket.opened.set(refOf(page), page);
    }
  }
  return bucket;
}
