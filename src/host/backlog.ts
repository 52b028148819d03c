import { SECOND } from '../pcp/time.ts';
import type { Duty } from './duty.ts';
import type { Host } from './host.ts';

const INTERVAL = 2 * SECOND;
const CONTEXTS_AT_ONCE = 16;

/**
 * The node that takes a write embeds it. This is for the rest: what a command wrote, what a node
 * left when it ended, and everything after a change of model.
 */
export function backlogDuty({ store, search, embedder, clock }: Host, model: string): Duty {
  let after = '';
  let begun: string[] = [];

  async function run(): Promise<void> {
    if (embedder.state().kind !== 'available') {
      return;
    }
    const now = clock();
    const waiting = await store.host.dueContexts.forEmbedding({
      model,
      now,
      settledBefore: now - INTERVAL,
      after,
      limit: CONTEXTS_AT_ONCE,
    });
    for (const { context } of waiting.filter(({ isLeased }) => !isLeased)) {
      search.pagesChanged(context);
    }
    // The same ones come up until they are done, which bounds the work. Failing ones are passed.
    if (waiting.every(({ context, isLeased }) => !isLeased && begun.includes(context.id))) {
      after = waiting.at(-1)?.context.id ?? '';
    }
    begun = waiting.map(({ context }) => context.id);
  }

  return { name: `backlog ${model}`, interval: INTERVAL, run };
}
