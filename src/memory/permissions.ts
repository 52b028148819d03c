import { type Caller, hasRight, requireScope } from '../access/caller.ts';
import { type Admit, withScopes } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import type { Frontmatter } from '../pcp/frontmatter.ts';
import { DEFAULT_PARTITION } from '../pcp/names.ts';
import { isSensitive, partitionOf } from '../pcp/page-summary.ts';

/** Moving, deleting and restoring are our extension to PCP's tools, with a scope of its own. */
export const mayManagePages = withScopes('memory:read', 'memory:write', 'ext.page:write');

export function usesReview({ context }: Caller): boolean {
  return context.features.includes('review');
}

/**
 * Where there is review, a grant that may only propose can use `memory_write` too (PCP §5.4).
 * Without either scope, this is the one that the context's default grant has.
 */
export function scopeToSave(caller: Caller): string {
  const proposingWillDo =
    usesReview(caller) && (caller.context.kind === 'team' || caller.scopes.has('memory:propose'));
  return proposingWillDo ? 'memory:propose' : 'memory:write';
}

export const mayWriteOrPropose: Admit = (caller) => withScopes(scopeToSave(caller))(caller);

export function mayAddTo(caller: Caller, partition: string): boolean {
  return (
    hasRight(caller, partition, 'write') ||
    (usesReview(caller) && hasRight(caller, partition, 'propose'))
  );
}

/** Where a page goes that names no partition: `default`, unless the grant was given only others. */
export function homePartition(caller: Caller): string {
  const given = caller.grant?.partitions?.map(({ name }) => name) ?? [];
  return [DEFAULT_PARTITION, ...given].find((name) => mayAddTo(caller, name)) ?? DEFAULT_PARTITION;
}

/** Whether a write to this partition becomes a proposal. Throws if it may not even be that. */
export function becomesProposal(caller: Caller, partition: string, wantsReview: boolean): boolean {
  if (!mayAddTo(caller, partition)) {
    throw noWriteRight(caller, partition);
  }
  return wantsReview || !hasRight(caller, partition, 'write');
}

/** Whether the caller may change or delete a page that it can see, without review. */
export function checkMayChange(caller: Caller, frontmatter: Frontmatter): void {
  checkMayWriteIn(caller, partitionOf(frontmatter));
  checkMayTouch(caller, frontmatter);
}

export function checkMayWriteIn(caller: Caller, partition: string): void {
  if (!hasRight(caller, partition, 'write')) {
    throw noWriteRight(caller, partition);
  }
}

export function checkMayTouch(caller: Caller, frontmatter: Frontmatter): void {
  if (isSensitive(frontmatter)) {
    requireScope(caller, 'memory.sensitive:write');
  }
}

/** A partition that the caller has no right on is answered as one that does not exist (PCP §5.3). */
function noWriteRight(caller: Caller, partition: string): PcpError {
  if (caller.rights.has(partition) || partition === DEFAULT_PARTITION) {
    const message =
      'you may not change pages in that partition; partition_list shows where you may';
    return new PcpError('forbidden', message);
  }
  return new PcpError('not_found', 'no partition has that name; leave it out, or list them');
}

export const mayReadAndWrite = withScopes('memory:read', 'memory:write');
