import { join } from 'node:path';
import { startPeer } from './stdio-peer.js';

/** Genesys, stored as in its own benchmark: each memory starts with its date and follows the last. */
export async function openGenesys() {
  const { call, close } = await startPeer('python', ['-m', 'papez'], (folder) => ({
    GENESYS_EMBEDDER: 'local',
    // Its upkeep runs by the clock, which would make results depend on the machine's speed.
    GENESYS_MAINTENANCE_INTERVAL_S: '0',
    // Never the user's own memories, and no language model.
    GENESYS_PERSIST_PATH: join(folder, 'memories.json'),
    ANTHROPIC_API_KEY: undefined,
    OPENAI_API_KEY: undefined,
  }));
  const pathOf = new Map();
  return {
    async store(pages) {
      if ((await call('memory_stats', {})).nodes !== 0) {
        throw new Error('Genesys did not start empty.');
      }
      const lastIn = new Map();
      for (const { path, body, at, session } of pages) {
        const { node_id } = await call('memory_store', {
          content: `[${at.slice(0, 10)}] ${body}`,
          source_session: session,
          related_to: lastIn.has(session) ? [lastIn.get(session)] : undefined,
        });
        lastIn.set(session, node_id);
        pathOf.set(node_id, path);
      }
    },
    async search(query, limit = 10) {
      const { results } = await call('memory_recall', { query, k: limit, verbosity: 'concise' });
      return results.map(({ id }) => ({ path: pathOf.get(id) }));
    },
    close,
  };
}
