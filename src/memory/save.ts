import { isDeepStrictEqual } from 'node:util';
import { type Caller, hasRight, requireScope } from '../access/caller.ts';
import { type Call, withScopes } from '../access/operation.ts';
import { newId } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { type Frontmatter, frontmatterSchema } from '../pcp/frontmatter.ts';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { MAX_FRONTMATTER_BYTES, MAX_PAGE_BYTES } from '../pcp/limits.ts';
import { composePageFile, frontmatterTooLarge } from '../pcp/page-file.ts';
import { isSensitive, partitionOf } from '../pcp/page-summary.ts';
import { toUtc } from '../pcp/time.ts';
import { validate } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Page, PageContent } from '../store/context/page-sealing.ts';
import { authorOf } from './authors.ts';

/** A page as it should become. Its frontmatter is not yet stamped or checked. */
export interface Draft {
  path: string;
  frontmatter: JsonObject;
  body: string;
}

/** Moving, deleting and restoring are our extension to PCP's tools, with a scope of its own. */
export const mayManagePages = withScopes('memory:read', 'memory:write', 'ext.page:write');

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

/** Whether the caller may change or delete a page that it can see. */
export function checkMayChange(caller: Caller, frontmatter: Frontmatter): void {
  checkMayWriteIn(caller, partitionOf(frontmatter));
  if (isSensitive(frontmatter)) {
    requireScope(caller, 'memory.sensitive:write');
  }
}

export function isUnchanged(page: Page, draft: Draft): boolean {
  return (
    page.path === draft.path &&
    page.body === draft.body &&
    isDeepStrictEqual(page.frontmatter, draft.frontmatter)
  );
}

/** Creating a sensitive page needs no further scope: it gives the caller no access (PCP §5.2.2). */
export async function createPage(call: Call, records: ContextRecords, draft: Draft): Promise<Page> {
  const { caller } = call;
  const now = toUtc(call.now);
  const origin = caller.channel === 'mcp' ? 'chat' : 'user';
  const given = draft.frontmatter.source ?? {};
  // Anything but an object is left for the check to refuse.
  const source = isJsonObject(given) ? { origin, ...given, ...authorOf(caller) } : given;
  const stamps = { updated: now, id: newId('pg'), recorded_at: now, source };
  const frontmatter = check({ ...draft.frontmatter, ...stamps });
  checkMayWriteIn(caller, partitionOf(frontmatter));

  const page = await records.pageChanges.create(compose(caller, draft, frontmatter));
  call.trail.page(page);
  call.trail.count({ written: 1 });
  return page;
}

/** The one way in which a stored page changes. What it was becomes a version. */
export async function updatePage(
  call: Call,
  records: ContextRecords,
  previous: Page,
  draft: Draft,
): Promise<Page> {
  const { caller } = call;
  const before = previous.frontmatter;
  // Two changes in one millisecond must still differ, or `expected_updated` would miss one.
  const updated = toUtc(Math.max(call.now, Date.parse(before.updated) + 1));

  const after = check({ ...draft.frontmatter, updated });

  checkMayChange(caller, before);
  checkMayChange(caller, after);
  const page = await records.pageChanges.replace(previous, compose(caller, draft, after));
  call.trail.page(page);
  call.trail.count({ written: 1 });
  return page;
}

/** Also puts the keys in PCP's order. */
function check(frontmatter: JsonObject): Frontmatter {
  return validate(frontmatterSchema, frontmatter);
}

function checkMayWriteIn(caller: Caller, partition: string): void {
  if (hasRight(caller, partition, 'write')) {
    return;
  }
  throw hasRight(caller, partition, 'read')
    ? new PcpError('forbidden', 'you can read that partition, but not write to it')
    : new PcpError('not_found', 'no partition has that name; leave partition out');
}

function compose(caller: Caller, { path, body }: Draft, frontmatter: Frontmatter): PageContent {
  if (Buffer.byteLength(body) > MAX_PAGE_BYTES) {
    const limit = `${MAX_PAGE_BYTES} bytes`;
    throw new PcpError('too_large', `a page holds at most ${limit}; continue on another page`);
  }
  if (Buffer.byteLength(JSON.stringify(frontmatter)) > MAX_FRONTMATTER_BYTES) {
    throw frontmatterTooLarge();
  }
  return { path, writer: authorOf(caller), ...composePageFile(frontmatter, body) };
}
