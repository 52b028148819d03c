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
  if (backupDays) {
    const due_by = toUtc(now + backupDays * DAY);
    const detail = `Backups are kept for ${backupDays} days.`;
    results.push({ store: 'backups', status: 'pending', due_by, detail });
  }
  return results;
}
