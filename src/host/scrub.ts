import type { Propagation } from '../pcp/erasure-receipt.ts';
import { DAY, toUtc } from '../pcp/time.ts';
import type { Store } from '../store/store.ts';
import type { Settings } from './settings.ts';

/** Clears the database's own leftovers, and adds the backups that the operator has declared. */
export async function scrub(
  store: Store,
  { backupDays }: Settings,
  now: number,
): Promise<Propagation[]> {
  const results = await store.scrub();
  if (!backupDays) {
    return results;
  }
  // Only the operator knows when a database vacuums and recycles its log, as with backups.
  const due_by = toUtc(now + backupDays * DAY);
  const detail = `Backups are kept for ${backupDays} days.`;
  return [
    ...results.map((result) => (result.status === 'pending' ? { ...result, due_by } : result)),
    { store: 'backups', status: 'pending', due_by, detail },
  ];
}
