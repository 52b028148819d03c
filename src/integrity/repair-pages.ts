import type { Call } from '../access/operation.ts';
import { newId } from '../keys/random.ts';
import { destroyPages } from '../memory/destroy.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { composePageFile } from '../pcp/page-file.ts';
import { partitionOf } from '../pcp/page-summary.ts';
import { toUtc } from '../pcp/time.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import type { SealedRow } from '../store/keys/sealed-rows.ts';

type PageRow = SealedRow<'pages'>['columns'];

/** Brings back the newest version that still opens. A page without one is removed. */
export async function revertOrRemove(
  call: Call,
  records: ContextRecords,
  row: PageRow,
): Promise<'reverted' | 'removed'> {
  const earlier = await records.repairs.lastSoundVersion(row.key);
  if (!earlier) {
    await destroyPages(records, [row.key]);
    return 'removed';
  }
  // As in any revert, the old text gets neither its former readers nor its former expiry back.
  const { frontmatter: old, body } = earlier;
  const frontmatter = withoutAbsent({
    ...old,
    updated: toUtc(call.now),
    partition: row.partition === partitionOf(old) ? old.partition : row.partition,
    sensitivity: row.sensitive ? 'sensitive' : old.sensitivity,
    expires: row.expires_at === null ? undefined : toUtc(row.expires_at),
  });
  const page = { ...earlier, ...composePageFile(frontmatter, body), version: row.version + 1 };
  await records.pageChanges.giveUpNames(row);
  await putBack(records, row, page);
  return 'reverted';
}

/** All at once, since two pages may hold each other's id or path. */
export async function relabel(records: ContextRecords, rows: readonly PageRow[]): Promise<void> {
  for (const row of rows) {
    await records.pageChanges.giveUpNames(row);
  }
  for (const row of rows) {
    await putBack(records, row, await records.repairs.page(row.key));
  }
}

async function putBack({ pageChanges }: ContextRecords, row: PageRow, page: Page): Promise<void> {
  const isInBin = row.deleted_at !== null;
  const keepsPath = isInBin || (await pageChanges.claimPath(page.path));
  const path = keepsPath ? page.path : `recovered/${newId('page')}`;
  await pageChanges.overwrite({ ...page, path }, { isInBin });
}
