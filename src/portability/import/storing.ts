import type { Call } from '../../access/operation.ts';
import { authorOf } from '../../memory/authors.ts';
import { pathOfPart, pathsContinuedBy } from '../../memory/long-text.ts';
import { checkMayChange } from '../../memory/permissions.ts';
import { recordProposal } from '../../memory/review/proposing.ts';
import { claimPath, compose, composeUpdate, type Draft } from '../../memory/save.ts';
import { withoutBlanks } from '../../memory/supplied-frontmatter.ts';
import { isApproved, isSensitive, partitionOf } from '../../pcp/page-summary.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page, PageContent } from '../../store/context/page-sealing.ts';
import type { Placement } from './placement.ts';

type Write = Extract<Placement, { path: string }>;

/** What is stored for a page that goes elsewhere than to its own path, or over another page. */
export function fitted(call: Call, page: PageContent, placement: Write): PageContent {
  if (placement.outcome === 'created') {
    return page;
  }
  const { path } = placement;
  const x_import = { ...page.frontmatter.x_import, ...(path !== page.path && { path: page.path }) };
  const draft = { path, body: page.body, frontmatter: { ...page.frontmatter, x_import } };
  if (!('holder' in placement)) {
    return compose(draft, authorOf(call.caller));
  }

  const { holder } = placement;
  const { updated, review } = page.frontmatter;
  const over = (changes: Draft['frontmatter']): Draft => ({
    ...draft,
    frontmatter: withoutBlanks({
      ...draft.frontmatter,
      id: holder.frontmatter.id,
      ...(isSensitive(holder.frontmatter) && { sensitivity: 'sensitive' }),
      // Replacing is a write under the caller's own right. A proposal here would hide the page.
      ...(placement.outcome === 'replaced' && {
        review: review && { ...review, state: 'approved' },
      }),
      ...changes,
    }),
  });
  if (Date.parse(updated) > Date.parse(holder.frontmatter.updated)) {
    return compose(over({}), authorOf(call.caller));
  }
  // A page's history must run forwards, so an older time is kept beside it.
  const fields = { ...x_import.fields, updated };
  return composeUpdate(
    call,
    holder,
    over({ x_import: { ...x_import, fields } }),
    authorOf(call.caller),
  );
}

export async function store(
  call: Call,
  records: ContextRecords,
  content: PageContent,
  placement: Write,
): Promise<Page> {
  call.trail.page(content);
  if (!('holder' in placement)) {
    await claimPath(records, content.path);
    const page = await records.pageChanges.create(content);
    if (!isApproved(page.frontmatter)) {
      await recordProposal(call, records, { page });
    }
    return page;
  }
  const { holder } = placement;
  if (placement.outcome === 'replaced') {
    return records.pageChanges.replace(holder, content);
  }
  const revision = { content, baseUpdated: holder.frontmatter.updated };
  await recordProposal(call, records, { page: holder, revision });
  return holder;
}

/** Deletes, undoably, the parts of a replaced text that the new one is too short to replace. */
export async function dropSurplusParts(
  call: Call,
  records: ContextRecords,
  first: Page,
  kept: number,
): Promise<void> {
  for (let index = kept; ; index++) {
    const part = await records.pages.holderOf(pathOfPart(first.path, index));
    if (
      !part ||
      !pathsContinuedBy(part.frontmatter).includes(pathOfPart(first.path, index - 1)) ||
      partitionOf(part.frontmatter) !== partitionOf(first.frontmatter) ||
      !isApproved(part.frontmatter)
    ) {
      return;
    }
    checkMayChange(call.caller, part.frontmatter);
    call.trail.page(part);
    await records.pageChanges.moveToBin(part);
  }
}
