import type { ContextRecords } from '../store/context/context-records.ts';

/** Removes pages for good, with their history, proposals, originals and traces in the index. */
export async function destroyPages(
  records: ContextRecords,
  keys: readonly number[],
): Promise<void> {
  for (const key of keys) {
    await records.pageChanges.purge({ key });
    await records.proposals.removeAllOn({ key });
    await records.files.remove({ pageKey: key });
  }
  await records.index.forget(new Set(keys));
}
