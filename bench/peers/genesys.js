import { startPeer } from './stdio-peer.js';

/** Genesys, stored as in its own benchmark: each memory starts with its date and follows the last. */
export async function openGenesys() {
  const { call, close } = await startPeer('python', ['-m', 'papez'], () => ({
    GENESYS_EMBEDDER: 'local',
    // Its upkeep runs by the clock, which would make results depend on the machine's speed.
    GENESYS_MAINTENANCE_INTERVAL_S: '0',
    // Never the user's own memories, and no language model.
    GENESYS_PERSIST_PATH: undefined,
    ANTHROPIC_API_KEY: undefined,
    OPENAI_API_KEY: undefined,
  }));
  const pathOf = new Map();
  return {
    async store(pages) {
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
      return results.filter(({ id }) => pathOf.has(id)).map(({ id }) => ({ path: pathOf.get(id) }));
    },
    close,
  };
}
