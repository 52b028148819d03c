import { z } from 'zod';
import { hasRight } from '../access/caller.ts';
import { type Call, controllerInPerson, defineOperation } from '../access/operation.ts';
import { stopIfCancelled, waitFor } from '../access/progress.ts';
import { commitPages, type MemoryServices } from '../memory/commit.ts';
import { becomesProposal } from '../memory/permissions.ts';
import { PcpError } from '../pcp/errors.ts';
import { DEFAULT_PARTITION, partitionSchema } from '../pcp/names.ts';
import { EndpointFailure } from '../remote/model-endpoint.ts';
import type { Audience, ChatEndpoint } from '../store/context/consolidation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { type Batch, nextBatch } from './batch.ts';
import { distil, type Finding } from './distil.ts';
import { propose } from './propose.ts';

/** One batch. Nothing runs it but a person's request, so no text leaves unasked under any custody. */
export const consolidate = defineOperation({
  action: 'consolidation.run',
  input: z.object({
    partition: partitionSchema.default(DEFAULT_PARTITION),
    sensitive: z.boolean().default(false).describe('The sensitive pages, instead of the others.'),
    mode: z
      .enum(['send', 'preview', 'skip'])
      .default('send')
      .describe('preview only names the next batch, and skip passes over it unsent.'),
  }),
  output: z.object({
    pages: z.array(z.object({ path: z.string(), cut: z.boolean() })),
    proposals: z.array(z.object({ path: z.string(), revision: z.string() })),
    has_more: z.boolean(),
  }),
  admit: controllerInPerson,
  categories: ['memory', 'review'],
  run(call, { mode, ...audience }, services: MemoryServices) {
    const work = () => consolidateBatch(call, mode, audience, services);
    const job = `consolidation ${audience.partition} ${audience.sensitive}`;
    const busy = 'these pages are being consolidated already; wait for it';
    return mode === 'send' ? call.alone(job, busy, work) : work();
  },
});

async function consolidateBatch(
  call: Call,
  mode: 'send' | 'preview' | 'skip',
  audience: Audience,
  services: MemoryServices,
) {
  const endpoint = await requireEndpoint(call.records);
  checkMayConsolidate(call, audience);
  const batch = await nextBatch(call.records.consolidation, audience);
  for (const { page } of batch.sources) {
    call.trail.page(page);
  }
  const pages = batch.sources.map(({ page, isCut }) => ({ path: page.path, cut: isCut }));
  call.trail.count({ returned: pages.length });
  if (mode === 'preview' || batch.last === batch.after) {
    return { pages, proposals: [], has_more: batch.hasMore };
  }

  const findings = mode === 'send' && pages.length > 0 ? await send(call, endpoint, batch) : [];
  return commitPages(call, services, async (records) => {
    await checkUnchanged(records, audience, batch);
    await records.consolidation.setMark(audience, batch.last);
    const proposals = [];
    for (const finding of findings) {
      proposals.push(await propose(call, records, audience, finding));
    }
    const made = proposals.filter((proposal) => proposal !== undefined);
    call.trail.count({ written: made.length });
    return { pages, proposals: made, has_more: batch.hasMore };
  });
}

async function requireEndpoint(records: ContextRecords): Promise<ChatEndpoint> {
  const endpoint = await records.consolidation.endpoint();
  if (!endpoint) {
    throw new PcpError('conflict', 'consolidation is off; set an endpoint for it first');
  }
  return endpoint;
}

function checkMayConsolidate({ caller }: Call, { partition }: Audience): void {
  becomesProposal(caller, partition, true);
  if (!hasRight(caller, partition, 'read')) {
    throw new PcpError('forbidden', 'you may not read pages in that partition');
  }
}

async function send(call: Call, endpoint: ChatEndpoint, { sources }: Batch): Promise<Finding[]> {
  // What leaves is on record even if no answer comes.
  await call.announce('consolidation.send');
  try {
    return await waitFor(call, 'Waiting for the model', distil(endpoint, sources, call.signal));
  } catch (error) {
    stopIfCancelled(call);
    throw error instanceof EndpointFailure
      ? new PcpError('internal', `the chat endpoint ${error.message}`)
      : error;
  }
}

/** While the model thought, a source may have been erased, moved or made sensitive. */
async function checkUnchanged(records: ContextRecords, audience: Audience, batch: Batch) {
  await requireEndpoint(records);
  const current = await records.pages.byKeys(batch.sources.map(({ page }) => page.key));
  const isSame = batch.sources.every(({ page }) =>
    current.some(({ key, version }) => key === page.key && version === page.version),
  );
  if (!isSame || (await records.consolidation.markOf(audience)) !== batch.after) {
    throw new PcpError(
      'conflict',
      'these pages were changed or consolidated meanwhile; run it again',
    );
  }
}
