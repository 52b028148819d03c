import { setTimeout } from 'node:timers/promises';
import { officialClient } from '../clients.js';
import { startHoldall } from '../holdall.js';

const POLL_MS = 1000;
const MAX_POLLS = 1800;

/**
 * A system under test: an empty memory that is given pages, and then searched. This one is
 * `holdall serve` with every default, used through its MCP tools.
 */
export async function openHoldall() {
  const { HOLDALL_EMBEDDER, HOLDALL_MODELS } = process.env;
  const holdall = await startHoldall({ HOLDALL_EMBEDDER, HOLDALL_MODELS });
  const { call } = await officialClient(holdall);
  return {
    async store(pages) {
      for (const { path, title, body, session, at } of pages) {
        await call('memory_write', { path, body, frontmatter: { title, source: { session, at } } });
      }
      if (HOLDALL_EMBEDDER !== 'none') {
        await untilEmbedded(call);
      }
    },
    /** Gives `{path, passages: {text, score}[]}[]`, best first. */
    search: async (query, limit, filters) =>
      (await call('memory_search', { query, limit, ...filters })).results,
    close: holdall.stop,
  };
}

async function untilEmbedded(call) {
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    const { mode, notes } = await call('memory_search', { query: 'ready', limit: 1 });
    const isWaiting = notes.some((note) => /waiting|being downloaded|downloaded yet/.test(note));
    if (!isWaiting && mode === 'hybrid') {
      return;
    }
    if (!isWaiting) {
      throw new Error(notes.join(' '));
    }
    await setTimeout(POLL_MS);
  }
  throw new Error('The pages were not embedded in time.');
}
