import { z } from 'zod';
import { type Call, controllerInPerson, defineOperation } from '../access/operation.ts';
import { DamagedDataError } from '../keys/cipher.ts';
import type { MemoryServices } from '../memory/commit.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { WITHOUT_SCHEMA } from '../store/context/profiles.ts';
import type { Damage, DamagedRow } from '../store/integrity/inspection.ts';
import { describe, findingSchema, inspect } from './check.ts';
import { proposeAgain, relabel, salvage } from './repair-pages.ts';

const repairSchema = findingSchema.extend({
  outcome: z.enum(['relabelled', 'reverted', 'reset', 'removed']),
});

/** Each is tried with the text of every other, in one transaction. */
const MOST_SWAPPED = 20;

type Repair = z.infer<typeof repairSchema>;

/** Deals with what `checkIntegrity` lists. What cannot be opened is given up for good. */
export const repairDamage = defineOperation({
  action: 'integrity.repair',
  input: z.object({}),
  output: z.object({ repairs: z.array(repairSchema) }),
  admit: controllerInPerson,
  categories: ['memory', 'audit'],
  async run(call, _input, { search }: MemoryServices) {
    if (call.caller.keys.hasLostKey) {
      throw new DamagedDataError("the context's keys", 'no repair can help; go back to a backup');
    }
    const { found } = await inspect(call);
    await call.announce('integrity.begin_repair');

    const repairs = await call.step(async (records) => [
      ...(await relabelPages(records, found)),
      ...(await swapPagesBack(records, found)),
    ]);
    for (const damage of found) {
      const outcome = await call.step((records) => repair(call, records, damage));
      if (outcome) {
        repairs.push({ ...describe(damage), outcome });
      }
    }
    call.trail.count({ written: repairs.length });
    search.pagesChanged(call.caller.context);
    return { repairs };
  },
});

async function relabelPages(records: ContextRecords, found: readonly Damage[]): Promise<Repair[]> {
  const repairs: Repair[] = [];
  const rows = [];
  for (const damage of found) {
    const isMeant = damage.table === 'pages' && damage.mislabelled;
    const row = isMeant ? await records.inspection.again(damage) : undefined;
    if (row?.table === 'pages' && row.corrections) {
      rows.push(row.columns);
      repairs.push({ ...describe(damage), outcome: 'relabelled' });
    }
  }
  await relabel(records, rows);
  return repairs;
}

/** A text opens only in the row that it was sealed for, so none can go to the wrong page. */
async function swapPagesBack(records: ContextRecords, found: readonly Damage[]): Promise<Repair[]> {
  const suspects = found.flatMap((damage) =>
    damage.table === 'pages' && !damage.mislabelled ? [damage] : [],
  );
  const unreadable = [];
  for (const damage of suspects.slice(0, MOST_SWAPPED)) {
    const row = await records.inspection.again(damage);
    if (row?.table === 'pages') {
      unreadable.push({ damage, row });
    }
  }
  const texts = unreadable.map(({ row }) => row.sealed);
  const repairs: Repair[] = [];
  const rows = [];
  for (const { damage, row } of unreadable) {
    if (await records.repairs.takeBack(row.columns, texts)) {
      rows.push(row.columns);
      repairs.push({ ...describe(damage), outcome: 'relabelled' });
    }
  }
  await relabel(records, rows);
  return repairs;
}

/** Undefined where nothing was changed. */
async function repair(
  call: Call,
  records: ContextRecords,
  damage: Damage,
): Promise<Repair['outcome'] | undefined> {
  if (damage.table === 'providers') {
    // Removing it would lock its members out. Only its controller has the secret to set again.
    return undefined;
  }
  if (damage.table === 'audit_entries') {
    await records.repairs.markAuditEntry(damage.row);
    return 'reset';
  }
  const row = await records.inspection.again(damage);
  if (row?.corrections) {
    await records.repairs.set(row, row.corrections);
    return 'relabelled';
  }
  return row && giveUp(call, records, row);
}

async function giveUp(
  call: Call,
  records: ContextRecords,
  row: DamagedRow,
): Promise<Repair['outcome']> {
  switch (row.table) {
    case 'pages':
      return salvage(call, records, row.columns);
    case 'partitions':
      await records.repairs.set(row, { sealed: null });
      return 'reset';
    case 'profile_extensions':
      await records.profiles.saveExtension({ namespace: row.columns.namespace, ...WITHOUT_SCHEMA });
      return 'reset';
    case 'file_chunks':
      await records.files.remove({ id: row.columns.file_id });
      return 'removed';
    case 'proposals':
      await records.repairs.remove(row);
      return (await proposeAgain(call, records, row.columns)) ? 'reset' : 'removed';
    default:
      await records.repairs.remove(row);
      return 'removed';
  }
}
