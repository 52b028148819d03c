import type { Call } from '../../access/operation.ts';
import { newId } from '../../keys/random.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { destroyPages } from '../../memory/destroy.ts';
import type { ErasureReceipt, Propagation, StoreCounts } from '../../pcp/erasure-receipt.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { type Clock, toUtc } from '../../pcp/time.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { collect, type Findings } from './collect.ts';
import { removeMentions } from './mentions.ts';
import { type ErasureRequest, type Target, targetOf } from './request.ts';
import { trimRestoredDescriptor } from './restored-descriptor.ts';
import { normalizeSubject } from './subject.ts';
import { buryPage, buryRevision, buryVersions } from './tombstones.ts';

const ITEMS_PER_STEP = 50;

export interface ErasureServices extends MemoryServices {
  clock: Clock;
  /** Clears the copies that deleting rows leaves behind, and says what it could not. */
  scrub(): Promise<Propagation[]>;
}

export async function findTargets(call: Call, request: ErasureRequest): Promise<Findings> {
  const found = await collect(call, targetOf(request), request.include_derived);
  call.trail.count({ matched: total(found.counts) });
  return found;
}

/** PCP §8.9.2, in its order. One that is cut off has lost no record, and can be run again. */
export async function erase(
  call: Call,
  request: ErasureRequest,
  { search, scrub, clock }: ErasureServices,
): Promise<ErasureReceipt> {
  const { caller, trail } = call;
  const target = targetOf(request);
  const found = await collect(call, target, request.include_derived);

  const id = newId('er');
  trail.object(id);
  const requestEntry = await call.announce('erase.request');

  // A restore or an upload, under way or cut off, may hold the target where no search looks.
  await call.step(async ({ staging, files }) => {
    await staging.drop();
    await files.removeUnfinished();
  });
  await remove(call, target, found);
  // Last, so that an export begun meanwhile goes too.
  const exports = await call.step(({ files }) => files.remove({ kind: 'export' }));
  const propagation = await scrub();
  search.pagesChanged(caller.context);

  const left = await collect(call, target, request.include_derived);
  const residue = { ...left.counts, ...(left.damaged > 0 && { damaged: left.damaged }) };
  const status = statusOf(residue, propagation);
  trail.count({ deleted: total(found.counts) });

  const receipt = withoutAbsent({
    id,
    kind: target.kind,
    requested_by: caller.principal,
    requested_at: toUtc(call.now),
    completed_at: status === 'complete' ? toUtc(clock()) : undefined,
    subject_digest: request.subject === undefined ? undefined : digestOf(call, request.subject),
    include_derived: request.include_derived,
    counts: { ...found.counts, exports },
    residue,
    propagation,
    status,
    audit_ids: [requestEntry, await call.announce('erase.complete')],
  });
  await call.commit(({ erasures }) => erasures.saveReceipt(id, JSON.stringify(receipt)));
  return receipt;
}

export function digestOf(
  { caller }: Call,
  subject: string,
): NonNullable<ErasureReceipt['subject_digest']> {
  const value = caller.keys.digest('erased-subject', normalizeSubject(subject)).toString('hex');
  return { alg: 'hmac-sha256', key_id: caller.context.id, value };
}

export function statusOf(
  residue: StoreCounts,
  propagation: readonly Propagation[],
): ErasureReceipt['status'] {
  if (total(residue) > 0 || propagation.some(({ status }) => status === 'failed')) {
    return 'residue_found';
  }
  return propagation.some(({ status }) => status === 'pending')
    ? 'pending_propagation'
    : 'complete';
}

function total(counts: StoreCounts): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

async function remove(call: Call, { kind, subject }: Target, found: Findings): Promise<void> {
  await inSteps(call, found.proposals, async (records, ids) => {
    for (const id of ids) {
      await buryRevision(records, id);
      await records.holdings.removeProposal(id);
    }
  });

  await inSteps(call, found.pages, async (records, keys) => {
    for (const key of keys) {
      await buryPage(records, key);
    }
    await destroyPages(records, keys);
  });

  await inSteps(call, found.versions, async (records, versions) => {
    for (const { key, version } of versions) {
      await buryVersions(records, key, (other) => other === version);
      await records.holdings.removeVersion({ key, version });
    }
    // The stored index may still hold what these pages said before.
    await records.index.forget(new Set(versions.map(({ key }) => key)));
  });

  if (subject) {
    await call.step((records) => removeMentions(call, records, subject, found));
  }
  if (kind === 'principal' || found.partitions.length > 0) {
    await trimRestoredDescriptor(call);
  }
}

async function inSteps<T>(
  call: Call,
  items: readonly T[],
  work: (records: ContextRecords, some: T[]) => Promise<void>,
): Promise<void> {
  for (let start = 0; start < items.length; start += ITEMS_PER_STEP) {
    await call.step((records) => work(records, items.slice(start, start + ITEMS_PER_STEP)));
  }
}
