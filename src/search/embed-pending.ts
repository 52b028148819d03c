import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import { stopIfCancelled } from '../access/progress.ts';
import { PcpError } from '../pcp/errors.ts';
import { selectionFor } from './filters.ts';
import { reasonOf } from './meaning.ts';
import type { SearchService } from './search-service.ts';
import { PASSAGES_PER_BATCH } from './upkeep.ts';

/** Works off the backlog of the caller's pages. What it has done stays if it is cut off. */
export const embedPending = defineOperation({
  action: 'memory.embed',
  input: z.object({
    max_passages: z.int().min(1).optional().describe('Stop after so many. Default: all.'),
  }),
  output: z.object({ embedded: z.int(), pending_embeddings: z.int() }),
  admit: inPerson,
  categories: ['memory'],
  async run(call, { max_passages = Infinity }, { search }: { search: SearchService }) {
    const open = await search.indexFor(call);
    const state = open.embedder.state();
    if (!open.vectors || state.kind !== 'available') {
      throw new PcpError('unsupported', reasonOf(state));
    }
    const selection = selectionFor(call, { include_archived: true });
    await call.announce('memory.embed');
    for (let embedded = 0; ; ) {
      stopIfCancelled(call);
      const room = Math.min(PASSAGES_PER_BATCH, max_passages - embedded);
      const { pages, next } = await open.backlog(selection, room);
      const count = await open.vectors.embed(next);
      if (count === 0) {
        return { embedded, pending_embeddings: pages };
      }
      embedded += count;
      call.progress?.(`Embedding, with ${pages} pages to go`);
      await open.vectors.compact();
    }
  },
});
