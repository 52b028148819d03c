import type { Call } from '../access/operation.ts';
import { newId } from '../keys/random.ts';
import { destroyPages } from '../memory/destroy.ts';
import type { Frontmatter } from '../pcp/frontmatter.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { composePageFile } from '../pcp/page-file.ts';
import { isApproved, partitionOf } from '../pcp/page-summary.ts';
import { toUtc } from '../pcp/time.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page } from '../store/context/page-sealing.ts';
import type { SealedRow } from '../store/keys/sealed-rows.ts';

type PageRow = SealedRow<'pages'>['columns'];

/** Saves what it can of a page that does not open. One of which nothing is left is removed. */
export async function salvage(
  call: Call,
  records: ContextRecords,
  row: PageRow,
): Promise<'relabelled' | 'reverted' | 'reset' | 'removed'> {
  // The version is part of what seals a page, and may be all that is wrong.
  const next = await records.repairs.versionAfterHistory(row.key);
  const intact = await records.repairs.page(row.key, next);
  await records.pageChanges.giveUpNames(row);
  if (intact) {
    await putBack(records, row, intact);
    return 'relabelled';
  }
  const earlier = await records.repairs.lastSoundVersion(row.key);
  const content = earlier ?? (await standInFor(records, row));
  if (!content) {
    await destroyPages(records, [row.key]);
    return 'removed';
  }
  // As in any revert, the old text gets neither its former readers nor its former expiry back.
  const { frontmatter: old, body } = content;
  const frontmatter = withoutAbsent({
    ...old,
    updated: toUtc(call.now),
    partition: row.partition === partitionOf(old) ? old.partition : row.partition,
    sensitivity: row.sensitive ? 'sensitive' : old.sensitivity,
    expires: row.expires_at === null ? undefined : toUtc(row.expires_at),
  });
  const file = composePageFile(frontmatter, body);
  const version = Math.max(row.version, next) + 1;
  await putBack(records, row, { ...content, ...file, key: row.key, version });
  return earlier ? 'reverted' : 'reset';
}

/** An imported document is reached through its page. One that nobody has approved gets none. */
async function standInFor({ files, repairs }: ContextRecords, { key, id }: PageRow) {
  const [original] = await files.list({ kind: 'original', pageKey: key });
  if (!original || (await repairs.hasOpenProposal(key))) {
    return undefined;
  }
  const at = toUtc(original.createdAt);
  const frontmatter: Frontmatter = {
    id: id ?? newId('pg'),
    title: 'Recovered document',
    updated: at,
    // Nothing sealed is left to say who may read it.
    sensitivity: 'sensitive',
    x_import: { format: 'document', at, sha256: original.sha256 },
  };
  const body = 'The text of this page was damaged. Download its original, and import that again.\n';
  return { path: recoveredPath(), frontmatter, body };
}

/** A page that is not approved holds its own text, but cannot be reviewed without a proposal. */
export async function proposeAgain(
  { caller }: Call,
  { repairs, proposals }: ContextRecords,
  { id, page_key: key }: SealedRow<'proposals'>['columns'],
): Promise<boolean> {
  const page = await repairs.page(key);
  if (!page || isApproved(page.frontmatter) || (await repairs.hasOpenProposal(key))) {
    return false;
  }
  const { review, source, updated } = page.frontmatter;
  const author = withoutAbsent({
    principal: source?.principal ?? caller.principal,
    on_behalf_of: source?.on_behalf_of,
    client: source?.client ?? caller.client,
  });
  const state = review?.state ?? 'proposed';
  await proposals.save({ id, state, author, proposedAt: Date.parse(updated), page });
  return true;
}

/** All at once, since two pages may hold each other's id or path. */
export async function relabel(records: ContextRecords, rows: readonly PageRow[]): Promise<void> {
  for (const row of rows) {
    await records.pageChanges.giveUpNames(row);
  }
  for (const row of rows) {
    const page = await records.repairs.page(row.key);
    await (page && putBack(records, row, page));
  }
}

async function putBack({ pageChanges }: ContextRecords, row: PageRow, page: Page): Promise<void> {
  const isInBin = row.deleted_at !== null;
  const keepsPath = isInBin || (await pageChanges.claimPath(page.path));
  const path = keepsPath ? page.path : recoveredPath();
  const { frontmatter, body } = page;
  const losesId = frontmatter.id !== undefined && (await pageChanges.isIdInUse(frontmatter.id));
  const file = losesId && composePageFile({ ...frontmatter, id: newId('pg') }, body);
  await pageChanges.overwrite({ ...page, ...file, path }, { isInBin });
}

function recoveredPath(): string {
  return `recovered/${newId('page')}`;
}
