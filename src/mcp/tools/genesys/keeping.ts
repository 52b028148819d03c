import { z } from 'zod';
import { defineOperation } from '../../../access/operation.ts';
import { openGraph } from '../../../graph/open-graph.ts';
import { listPinned, pinnedPages, pinPage, setPin } from '../../../graph/pins.ts';
import { type GraphServices, standingsOf } from '../../../graph/retention/explain.ts';
import { commitPages, type MemoryServices } from '../../../memory/commit.ts';
import { deletePage } from '../../../memory/delete-page.ts';
import { addressOfRef } from '../../../memory/reference.ts';
import { DATA_NOTICE } from '../../../pcp/framing.ts';
import { UNDO_DAYS } from '../../../pcp/limits.ts';
import { ResultRoom } from '../../../search/result-room.ts';
import { CHANGES, defineTool, READS, REMOVES } from '../../tool.ts';
import { translate } from '../../translate.ts';
import { nodeIdSchema, nodeOf, nodeSchema, requireNode, statusOf } from './nodes.ts';

function pinning(action: string, status: 'pinned' | 'unpinned') {
  return defineOperation({
    action,
    input: z.object({ node_id: nodeIdSchema }),
    output: z.object({ node_id: z.string(), status: z.literal(status), new_status: z.string() }),
    admit: pinPage.admit,
    categories: pinPage.categories,
    run(call, { node_id }, services: MemoryServices) {
      return commitPages(call, services, async (records) => {
        await setPin(call, records, await requireNode(call, records, node_id), status === 'pinned');
        return { node_id, status, new_status: statusOf(await requireNode(call, records, node_id)) };
      });
    },
  });
}

export const pinTool = defineTool({
  title: 'Pin memory',
  description: 'Call this for a memory that must never fade, such as an allergy. It becomes core.',
  hints: CHANGES,
  operation: pinning('pin_memory', 'pinned'),
});

export const unpinTool = defineTool({
  title: 'Unpin memory',
  description: 'Call this when a core memory no longer needs to be kept above the others.',
  hints: CHANGES,
  operation: pinning('unpin_memory', 'unpinned'),
});

export const listCoreTool = defineTool({
  title: 'List core memories',
  description: 'Call this at the start of a conversation, for what the user has had pinned.',
  hints: READS,
  operation: defineOperation({
    action: 'list_core_memories',
    input: z.object({ category: z.string().max(100).optional() }),
    output: z.object({
      notice: z.string(),
      count: z.int(),
      core_memories: z.array(
        nodeSchema
          .pick({ id: true, summary: true, category: true, causal_weight: true, created_at: true })
          .extend({ pinned: z.boolean(), promotion_reason: z.string() }),
      ),
      truncated: z.boolean(),
    }),
    admit: listPinned.admit,
    categories: listPinned.categories,
    async run(call, { category: tag }, services: GraphServices) {
      const { pages, total } = await pinnedPages(
        await openGraph(call, services, { tags: tag ? [tag] : [] }),
      );
      const standings = await standingsOf(await openGraph(call, services), services.uses, pages);
      const shown = new ResultRoom().takeLeading(standings, nodeOf);
      call.trail.returned(shown.map(({ page }) => page));
      const core_memories = shown
        .map(nodeOf)
        .map(({ id, summary, category, causal_weight, created_at }) => ({
          id,
          summary,
          category,
          causal_weight,
          pinned: true,
          promotion_reason: 'pinned',
          created_at,
        }));
      return {
        notice: DATA_NOTICE,
        count: shown.length,
        core_memories,
        truncated: shown.length < total,
      };
    },
  }),
});

export const deleteTool = defineTool({
  title: 'Delete memory',
  description:
    'Call this when the user asks you to forget something. Recall first, then delete that one ' +
    `memory. Its owner can bring it back for ${UNDO_DAYS} days.`,
  hints: REMOVES,
  operation: translate(deletePage, {
    action: 'delete_memory',
    input: z.object({ node_id: nodeIdSchema }),
    output: z.object({ node_id: z.string(), status: z.literal('deleted') }),
    toBase: ({ node_id }) => addressOfRef(node_id),
    fromBase: (_receipt, { node_id }) => ({ node_id, status: 'deleted' as const }),
  }),
});
