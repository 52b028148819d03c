import type { Host } from '../../host/host.ts';
import { DAMAGED, orDamaged } from '../../store/context/damage.ts';
import type { Context } from '../../store/host/contexts.ts';
import { type Finding, failed, passed } from './finding.ts';

const GO_BACK = 'Stop Holdall, keep a copy of the data, and go back to a backup.';

/** What the database says of itself. Where that fails, no other check can be trusted. */
export async function checkDatabase({ store }: Host): Promise<Finding> {
  const faults = await store.check.faults();
  return faults.length === 0
    ? passed('database files', 'sound')
    : failed('database files', faults.join('; '), `Check the disk. ${GO_BACK}`);
}

export async function checkReferences({ store }: Host): Promise<Finding> {
  const broken = await store.check.brokenReferences();
  const detail = broken.map(({ table, parent, rows }) => `${table} without ${parent}: ${rows}`);
  return broken.length === 0
    ? passed('references', 'no row names one that is missing')
    : failed(
        'references',
        detail.join('; '),
        `Rows have been lost. ${GO_BACK} Without one, export each context and restore it on a new host.`,
      );
}

/** Unwraps the keys that the host holds for a context, and opens no content with them. */
export async function hasSoundKeys({ custody }: Host, context: Context): Promise<boolean> {
  const keys = await orDamaged(() => custody.keysOf(context));
  return keys !== DAMAGED && !keys.hasLostKey;
}

export function damagedKeys({ handle }: Context): Finding {
  return failed(`rows of ${handle}`, "the context's keys are damaged", GO_BACK);
}
