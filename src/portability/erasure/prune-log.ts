import { z } from 'zod';
import { defineOperation } from '../../access/operation.ts';
import { asRetentionService } from './retention.ts';

/** Drops the access log's entries from before a time. Exports say so from then on (PCP §8.2 item 6). */
export const pruneLog = defineOperation({
  action: 'audit.prune',
  input: z.object({ before: z.int() }),
  output: z.object({ deleted: z.int() }),
  admit: asRetentionService,
  worksLocked: true,
  categories: ['audit'],
  async run(call, { before }) {
    let deleted = 0;
    for (let count: number | undefined; count !== 0; ) {
      count = await call.step(({ audit }) => audit.dropSomeBefore(before));
      deleted += count;
    }
    call.trail.count({ deleted });
    return { deleted };
  },
});
