import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import type { AuditEntry } from '../pcp/audit-entry.ts';
import { DAY, MINUTE } from '../pcp/time.ts';
import { ownEntries, redact, seesWholeLog } from './audit.ts';

const BATCH = 2000;

const daySchema = z.object({ date: z.string(), read: z.int(), changed: z.int(), refused: z.int() });

/** How many calls clients made on each of the last days, from the access log. */
export const describeActivity = defineOperation({
  action: 'audit.activity',
  input: z.object({
    days: z.int().min(1).max(90).default(30),
    /** Where the reader's days begin: minutes ahead of UTC. */
    utc_offset: z.int().min(-720).max(840).default(0),
  }),
  output: z.object({ days: z.array(daySchema) }),
  admit: inPerson,
  categories: ['audit'],
  async run({ caller, records, now }, { days: count, utc_offset }) {
    const dayOf = (time: number) => Math.floor((time + utc_offset * MINUTE) / DAY);
    const first = dayOf(now) - count + 1;
    const days = Array.from({ length: count }, (_, index) => {
      const date = new Date((first + index) * DAY).toISOString().slice(0, 10);
      return { date, read: 0, changed: 0, refused: 0 };
    });

    const seesAll = seesWholeLog(caller);
    const filter = { ...(!seesAll && ownEntries(caller)), byClient: true, limit: BATCH };
    // Back from the newest, since the log has no index by time.
    let before: number | undefined;
    do {
      const batch = await records.audit.list({ ...filter, before });
      for (const { entry } of batch) {
        const day = days[dayOf(Date.parse(entry.at)) - first];
        const kind = kindOf(seesAll ? entry : redact(caller, entry));
        if (day && kind) {
          day[kind]++;
        }
      }
      const last = batch[BATCH - 1];
      before = last && dayOf(Date.parse(last.entry.at)) >= first ? last.position : undefined;
      await setImmediate();
    } while (before !== undefined);
    return { days };
  },
});

function kindOf(entry: AuditEntry): 'read' | 'changed' | 'refused' | undefined {
  const { channel, outcome, counts, categories, action } = entry;
  if (channel !== 'mcp') {
    return undefined;
  }
  if (outcome !== 'ok') {
    return outcome === 'forbidden' ? 'refused' : undefined;
  }
  if (counts?.written || counts?.deleted || action === 'profile_update') {
    return 'changed';
  }
  return categories.some((name) => /^(memory|profile|conn)\b/.test(name)) ? 'read' : undefined;
}
