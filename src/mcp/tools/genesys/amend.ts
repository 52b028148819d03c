import { z } from 'zod';
import { defineOperation } from '../../../access/operation.ts';
import { amend, successorOf } from '../../../graph/amend.ts';
import { commitPages, type MemoryServices } from '../../../memory/commit.ts';
import { mayReadAndWrite } from '../../../memory/permissions.ts';
import { titleFrom } from '../../../memory/titles.ts';
import { withoutAbsent } from '../../../pcp/json.ts';
import { CHANGES, defineTool } from '../../tool.ts';
import { nodeIdSchema, requireNode } from './nodes.ts';
import { contentSchema, saveMemory } from './save-memory.ts';

export const amendTool = defineTool({
  title: 'Amend memory',
  description:
    'Call this when a stored memory is wrong or out of date. The new one supersedes it: the old ' +
    'one is no longer recalled, and stays in history.',
  hints: CHANGES,
  operation: defineOperation({
    action: 'memory_amend',
    input: z.object({
      node_id: nodeIdSchema,
      content: contentSchema.describe('The whole new text.'),
      reason: z.string().max(2000).optional(),
    }),
    output: z.object({
      node_id: z.string(),
      supersedes: z.string(),
      status: z.literal('amended'),
      notes: z.array(z.string()).optional(),
    }),
    admit: mayReadAndWrite,
    categories: ['memory'],
    run(call, { node_id, content, reason }, services: MemoryServices) {
      return commitPages(call, services, async (records) => {
        const old = await requireNode(call, records, node_id);
        const supplied = successorOf(old, { title: titleFrom(content), x_amend_reason: reason });
        const { id = '', notes } = await amend(call, records, [old], () =>
          saveMemory(call, records, content, supplied),
        );
        return withoutAbsent({
          node_id: id,
          supersedes: node_id,
          status: 'amended' as const,
          notes,
        });
      });
    },
  }),
});
