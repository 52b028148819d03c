import { SECOND } from '../pcp/time.ts';
import type { Duty } from './duty.ts';
import type { Host } from './host.ts';

const INTERVAL = 2 * SECOND;
/** Each loads an index, so a start with thousands of contexts must not take them all at once. */
const CONTEXTS_AT_ONCE = 16;

/**
 * For the only server of a database: indexes and embeds whatever any process writes, as it is
 * written. Unlike `backlogDuty` it loads every context, and so also spares the first search a wait.
 */
export function followingDuty({ store, search, embedder }: Host): Duty {
  const lastSeen = new Map<string, string>();

  async function run(): Promise<void> {
    const model = embedder.state().kind;
    let room = CONTEXTS_AT_ONCE;
    for (const context of await store.host.contexts.all()) {
      const state = `${context.epoch}/${context.lastChange}/${model}`;
      if (lastSeen.get(context.id) !== state && room-- > 0) {
        lastSeen.set(context.id, state);
        search.pagesChanged(context);
      }
    }
  }

  return { name: 'follow', interval: INTERVAL, run };
}
