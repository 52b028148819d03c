import { hasUserKeys } from '../../access/custody.ts';
import type { Call } from '../../access/operation.ts';
import { newId } from '../../keys/random.ts';
import type { ErasureReceipt, Propagation, StoreCounts } from '../../pcp/erasure-receipt.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { toUtc } from '../../pcp/time.ts';
import type { Context } from '../../store/host/contexts.ts';
import { type ErasureServices, statusOf } from './erase.ts';

const NOT_SCRUBBED: Propagation = {
  store: 'database',
  status: 'failed',
  detail: 'The database could not clear its leftovers. The next erasure on this host clears them.',
};

export interface ContextErasureServices extends ErasureServices {
  firstContextId: string;
  /** Both count by store: what the context holds, and what is left of it. */
  countRows(context: Context): Promise<StoreCounts>;
  endContext(context: Context): Promise<StoreCounts>;
}

/** The log and the receipts go with the context, so the caller gets the only copy of this one. */
export async function eraseContext(
  call: Call,
  { countRows, endContext, scrub, search, clock }: ContextErasureServices,
): Promise<ErasureReceipt> {
  const { context, principal } = call.caller;
  const counts = await countRows(context);
  const id = newId('er');
  call.trail.object(id);
  // Audit first, and once only: an entry written afterwards would itself be residue.
  await call.commit(async () => {});

  const residue = await endContext(context);
  search.forget(context);
  // With the context gone this cannot be run again, so even a failure must end in a receipt.
  const propagation = await scrub().catch(() => [NOT_SCRUBBED]);
  if (hasUserKeys(context)) {
    propagation.push({ store: 'keys', status: 'ok', method: 'shredded' });
  }
  const status = statusOf(residue, propagation);
  return withoutAbsent({
    id,
    kind: 'context',
    requested_by: principal,
    requested_at: toUtc(call.now),
    completed_at: status === 'complete' ? toUtc(clock()) : undefined,
    counts,
    residue,
    propagation,
    status,
  });
}
