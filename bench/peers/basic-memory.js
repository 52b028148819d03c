import { join, posix } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startPeer } from './stdio-peer.js';

const POLL_MS = 5000;
const MAX_POLLS = 120;

export async function openBasicMemory() {
  const { call, close } = await startPeer('basic-memory', ['mcp'], (folder) => ({
    // Never the user's own notes.
    HOME: folder,
    USERPROFILE: folder,
    BASIC_MEMORY_CONFIG_DIR: join(folder, 'config'),
    BASIC_MEMORY_HOME: join(folder, 'notes'),
    BASIC_MEMORY_AUTO_UPDATE: 'false',
    BASIC_MEMORY_NO_PROMOS: '1',
  }));
  const asJson = { output_format: 'json' };

  async function search(query, limit = 10, more = {}) {
    const { results } = await call('search_notes', { query, page_size: limit, ...more, ...asJson });
    return results.map(({ file_path }) => ({ path: posix.dirname(file_path) }));
  }

  /** It embeds after a write has returned, and no tool tells when it has finished. */
  async function untilEmbedded(last) {
    for (let poll = 0; poll < MAX_POLLS; poll++) {
      await setTimeout(POLL_MS);
      const found = await search(last.body.slice(0, 500), 10, { search_type: 'vector' });
      if (found.some(({ path }) => path === last.path)) {
        return;
      }
    }
    throw new Error('The notes were not embedded in time.');
  }

  return {
    async store(pages) {
      let last;
      for (last of pages) {
        const { path, title, body } = last;
        await call('write_note', { directory: path, title, content: body, ...asJson });
      }
      await untilEmbedded(last);
    },
    search,
    close,
  };
}
