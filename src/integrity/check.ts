import { z } from 'zod';
import { type Call, controllerInPerson, defineOperation } from '../access/operation.ts';
import { stopIfCancelled } from '../access/progress.ts';
import { withoutAbsent } from '../pcp/json.ts';
import type { Damage } from '../store/integrity/inspection.ts';

/** Damage on a greater scale calls for a backup, and must not fill the memory. */
const MAX_FINDINGS = 1000;

export const findingSchema = z.object({
  table: z.string(),
  /** A page's, proposal's, connection's or file's id, a bucket's name or a profile's namespace. */
  id: z.string().optional(),
  /** A `mislabelled` row opens, but the readable columns beside it say something else. */
  fault: z.enum(['unreadable', 'mislabelled']),
});

export type DamageFinding = z.infer<typeof findingSchema>;

export const checkIntegrity = defineOperation({
  action: 'integrity.check',
  input: z.object({}),
  output: z.object({
    checked: z.int(),
    damaged: z.int(),
    findings: z.array(findingSchema).describe(`The first ${MAX_FINDINGS}.`),
  }),
  admit: controllerInPerson,
  categories: ['memory', 'audit'],
  async run(call) {
    const { checked, damaged, found } = await inspect(call);
    call.trail.count({ matched: damaged });
    return { checked, damaged, findings: found.map(describe) };
  },
});

export async function inspect(
  call: Call,
): Promise<{ checked: number; damaged: number; found: Damage[] }> {
  const tally = { checked: 0, damaged: 0 };
  const found: Damage[] = [];
  for await (const damage of call.records.inspection.rows()) {
    stopIfCancelled(call);
    call.progress?.('Opening every row');
    tally.checked++;
    if (damage && ++tally.damaged <= MAX_FINDINGS) {
      found.push(damage);
    }
  }
  return { ...tally, found };
}

/** By readable columns alone, so it shows no content: not even a path. */
export function describe(damage: Damage): DamageFinding {
  if (!('primaryKey' in damage)) {
    return { table: damage.table, fault: 'unreadable' };
  }
  const { table, name, mislabelled } = damage;
  return withoutAbsent({ table, id: name, fault: mislabelled ? 'mislabelled' : 'unreadable' });
}
