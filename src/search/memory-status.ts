import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import type { SearchService } from './search-service.ts';

/** How much is stored, and how far search by meaning has caught up with it. */
export const memoryStatus = defineOperation({
  action: 'memory.status',
  input: z.object({}),
  output: z.object({
    pages: z.int(),
    pending_embeddings: z.int(),
    embedder_state: z.enum(['off', 'absent', 'downloading', 'available', 'failed']),
  }),
  admit: inPerson,
  categories: ['memory'],
  async run(call, _input, { search }: { search: SearchService }) {
    return {
      pages: await call.records.pages.count(),
      pending_embeddings: await search.pendingEmbeddings(call),
      embedder_state: search.embedderFor(call.caller.context).state().kind,
    };
  },
});
