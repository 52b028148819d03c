// A rotation is two operations, since the first one's own keys are out of date once it commits.
import { z } from 'zod';
import type { Custody } from '../access/custody.ts';
import { type Call, controllerInPerson, defineOperation } from '../access/operation.ts';
import { waitFor } from '../access/progress.ts';
import type { Propagation } from '../pcp/erasure-receipt.ts';
import { PcpError } from '../pcp/errors.ts';
import type { Resealed } from '../store/keys/resealing.ts';
import { SEALED_TABLES, type SealedTable } from '../store/keys/sealed-rows.ts';

export interface CustodyServices {
  custody: Custody;
  scrub(): Promise<Propagation[]>;
}

/** Gives every holder new keys beside the old. All that is written from now on is under them. */
export const beginRotation = defineOperation({
  action: 'key.rotate',
  input: z.object({}),
  output: z.object({ resumed: z.boolean() }),
  admit: controllerInPerson,
  categories: ['key'],
  async run(call, _input, { custody }: CustodyServices) {
    const { context, keys } = call.caller;
    const resumed = keys.retiring().length > 0;
    if (!resumed) {
      await call.commit((records) => custody.replaceKeys(records, context, keys.withSuccessors()));
    }
    return { resumed };
  },
});

/** Seals every row anew, and then destroys the old keys. If it is cut off, run it again. */
export const finishRotation = defineOperation({
  action: 'key.finish_rotation',
  input: z.object({}),
  output: z.object({
    resealed: z.int(),
    /** Rows that could not be opened before either. */
    damaged: z.int(),
    notes: z.array(z.string()),
  }),
  admit: controllerInPerson,
  endsKeyCopies: true,
  categories: ['key'],
  run(call, _input, services: CustodyServices) {
    const busy = 'this rotation is being finished already; wait for it';
    return call.alone('rotation', busy, () => resealAll(call, services));
  },
});

async function resealAll(call: Call, { custody, scrub }: CustodyServices) {
  const { context, keys } = call.caller;
  const retiring = keys.retiring();
  const tally = { resealed: 0, damaged: 0 };
  if (retiring.length === 0) {
    return { ...tally, notes: [] };
  }

  await call.announce('key.reseal');
  for (const table of SEALED_TABLES) {
    await waitFor(call, 'Sealing under the new keys', resealTable(call, table, tally));
  }
  const leftovers = (await scrub()).filter(({ status }) => status !== 'ok');
  if (leftovers.some(({ store }) => store === 'database_log')) {
    throw new PcpError('conflict', "a long read holds the database's old log; run this again");
  }

  call.trail.count({ written: tally.resealed });
  await call.commit(async (records) => {
    const current = keys.all().filter((key) => !retiring.includes(key));
    await custody.replaceKeys(records, context, current);
    if (context.custody === 'converting') {
      await records.keys.setCustody('user');
    }
  });
  return { ...tally, notes: leftovers.map(({ detail }) => `Under the old keys: ${detail}`) };
}

async function resealTable(
  call: Call,
  table: SealedTable,
  tally: { resealed: number; damaged: number },
): Promise<void> {
  let batch: Resealed[] = await call.records.keys.resealing.next(table);
  while (batch.length > 0) {
    const sound = batch.filter((row): row is Required<Resealed> => row.sealed !== undefined);
    await call.step(async ({ keys }) => {
      for (const row of sound) {
        await keys.resealing.store(row);
      }
    });
    tally.resealed += sound.length;
    tally.damaged += batch.length - sound.length;
    batch = await call.records.keys.resealing.next(table, batch.at(-1));
  }
}
