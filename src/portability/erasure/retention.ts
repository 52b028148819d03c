import { z } from 'zod';
import type { Caller } from '../../access/caller.ts';
import { type Call, defineOperation } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { destroyPages } from '../../memory/destroy.ts';
import { PcpError } from '../../pcp/errors.ts';

export const RETENTION_SERVICE = 'service:retention';
const PAGES_PER_STEP = 50;

export function asRetentionService({ principal }: Caller): PcpError | undefined {
  return principal === RETENTION_SERVICE
    ? undefined
    : new PcpError('forbidden', 'this runs by itself');
}

/** So that a look that finds nothing leaves no entry in the access log. */
export async function hasOverdue({ records }: Call): Promise<boolean> {
  const { holdings } = records;
  return (await holdings.overdue(1)).length > 0 || (await holdings.hasExpiredFiles());
}

/** PCP §8.10. Not erasure: derived pages stay, and there is no receipt or tombstone. */
export const sweep = defineOperation({
  action: 'retention.sweep',
  input: z.object({}),
  output: z.object({ deleted: z.int() }),
  admit: asRetentionService,
  worksLocked: true,
  categories: ['memory'],
  async run(call, _input, { search }: MemoryServices) {
    let deleted = 0;
    for (let count = PAGES_PER_STEP; count === PAGES_PER_STEP; deleted += count) {
      count = await call.step(async (records) => {
        const keys = await records.holdings.overdue(PAGES_PER_STEP);
        if (keys.length > 0) {
          await destroyPages(records, keys);
        }
        return keys.length;
      });
    }
    call.trail.count({ deleted });
    await call.commit(({ holdings }) => holdings.removeExpiredFiles());
    search.pagesChanged(call.caller.context);
    return { deleted };
  },
});
