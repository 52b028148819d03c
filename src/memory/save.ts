import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { type Frontmatter, frontmatterSchema } from '../pcp/frontmatter.ts';
import type { JsonObject } from '../pcp/json.ts';
import { MAX_FRONTMATTER_BYTES, MAX_PAGE_BYTES } from '../pcp/limits.ts';
import { DEFAULT_PARTITION, isStylePath } from '../pcp/names.ts';
import { composePageFile, frontmatterTooLarge } from '../pcp/page-file.ts';
import { type Author, isSensitive, partitionOf } from '../pcp/page-summary.ts';
import { toUtc } from '../pcp/time.ts';
import { validate } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page, PageContent } from '../store/context/page-sealing.ts';
import { authorOf } from './authors.ts';
import { checkMayChange } from './permissions.ts';

/** A page as it should become. Its frontmatter is not yet stamped or checked. */
export interface Draft {
  path: string;
  frontmatter: JsonObject;
  body: string;
}

export function inPartition({ path, frontmatter, body }: Draft, partition: string): Draft {
  return { path, body, frontmatter: { ...frontmatter, partition } };
}

/** That a path is taken is all that a write may learn of a hidden page (PCP §5.2.2). */
export function pathIsTaken(): PcpError {
  return new PcpError(
    'conflict',
    'that path is taken; unless this repeats a write that you just made, choose another',
  );
}

export async function claimPath(records: ContextRecords, path: string): Promise<void> {
  if (!(await records.pageChanges.claimPath(path))) {
    throw pathIsTaken();
  }
}

export function isUnchanged(page: PageContent, draft: Draft): boolean {
  return (
    page.path === draft.path &&
    page.body === draft.body &&
    isDeepStrictEqual(page.frontmatter, draft.frontmatter)
  );
}

/** Checks a stamped draft against PCP's schema and our limits, and writes out its file. */
export function compose({ path, body, ...draft }: Draft, writer: Author): PageContent {
  const frontmatter = validate(frontmatterSchema, draft.frontmatter);
  if (Buffer.byteLength(body) > MAX_PAGE_BYTES) {
    const limit = `${MAX_PAGE_BYTES} bytes`;
    throw new PcpError('too_large', `a page holds at most ${limit}; continue on another page`);
  }
  if (Buffer.byteLength(JSON.stringify(frontmatter)) > MAX_FRONTMATTER_BYTES) {
    throw frontmatterTooLarge();
  }
  return { path, writer, ...composePageFile(frontmatter, body) };
}

/** The next state of a page, stamped with its time. */
export function composeUpdate(
  call: Call,
  previous: Page,
  draft: Draft,
  writer: Author,
): PageContent {
  // Two changes in one millisecond must still differ, or `expected_updated` would miss one.
  const updated = toUtc(Math.max(call.now, Date.parse(previous.frontmatter.updated) + 1));
  const frontmatter: JsonObject = { ...draft.frontmatter, updated };
  // New readers are not shown the names that it had before they could see it.
  if (mayGainReaders(previous.frontmatter, frontmatter)) {
    delete frontmatter.x_former_paths;
  }
  // A page that has moved to where sensitive is the default must say that it is not (PCP §8.2).
  if (isStylePath(draft.path)) {
    frontmatter.sensitivity ??= 'normal';
  }
  return compose({ ...draft, frontmatter }, writer);
}

function mayGainReaders(before: Frontmatter, after: JsonObject): boolean {
  const { partition = DEFAULT_PARTITION, sensitivity } = after;
  return partition !== partitionOf(before) || (isSensitive(before) && sensitivity !== 'sensitive');
}

/** Changes a page under the caller's own rights. A move needs them on both partitions. */
export function updatePage(
  call: Call,
  records: ContextRecords,
  previous: Page,
  draft: Draft,
): Promise<Page> {
  const content = composeUpdate(call, previous, draft, authorOf(call.caller));
  checkMayChange(call.caller, previous.frontmatter);
  checkMayChange(call.caller, content.frontmatter);
  return storeUpdate(call, records, previous, content);
}

/** The one way in which a stored page changes. What it was becomes a version. */
export async function storeUpdate(
  call: Call,
  records: ContextRecords,
  previous: Page,
  content: PageContent,
): Promise<Page> {
  const page = await records.pageChanges.replace(previous, content);
  call.trail.page(page);
  call.trail.count({ written: 1 });
  return page;
}
