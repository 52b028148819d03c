import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { succeeded } from '../clients.js';
import { COMMAND, environmentWith } from '../holdall.js';
import { textMaker } from '../text.js';
import { holdallCalls } from './holdall-calls.js';

const OFFICIAL = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-memory/dist/index.js',
);
const REPORT_PEAK = new URL('report-peak.js', import.meta.url).href;
const PATIENCE = { timeout: 600_000 };

async function start(args, folder, settings) {
  const peakFile = join(folder, 'peak');
  // Or a server that is killed would be given the peak of the one before it.
  rmSync(peakFile, { force: true });
  // Assistants do not pass this on, and reading its certificates would delay both sides' starts.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = environmentWith({ ...settings, PEAK_FILE: peakFile });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: ['--import', REPORT_PEAK, ...args],
      env,
      stderr: 'ignore',
    }),
  );
  return {
    ping: () => client.ping(),
    call: async (name, input) =>
      succeeded(await client.callTool({ name, arguments: input }, PATIENCE)),
    /** Gives the most memory that the server held, in MB. */
    async close() {
      await client.close();
      return Number(readFileSync(peakFile, 'utf8')) / 1e6;
    },
  };
}

/** `holdall stdio` on a folder of `pages` seeded pages. `mode` is `keywords` or `hybrid`. */
export async function holdallOverStdio(folder, pages, mode) {
  const embedder = mode === 'keywords' ? { HOLDALL_EMBEDDER: 'none' } : {};
  const client = await start([COMMAND, 'stdio'], folder, { HOLDALL_DATA: folder, ...embedder });
  return { ...holdallCalls(client, pages, mode), close: client.close };
}

const entityOf = ({ path, body, frontmatter }) => ({
  name: path,
  entityType: frontmatter.tags[0],
  observations: [frontmatter.title, body],
});

/** Writes its file directly, since its own tool compares each new entity with every other. */
export function fillOfficial(folder, pages) {
  const text = textMaker(1);
  const lines = Array.from({ length: pages }, (_, number) =>
    JSON.stringify({ type: 'entity', ...entityOf(text.page(number)) }),
  );
  writeFileSync(join(folder, 'memory.jsonl'), lines.join('\n'));
  return folder;
}

/** MCP's own memory server, given the same queries and new pages as Holdall. */
export async function officialOverStdio(folder, pages) {
  const settings = { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') };
  const { call, ping, close } = await start([OFFICIAL], folder, settings);
  const [queries, texts] = [textMaker(2), textMaker(3)];
  let written = pages;
  return {
    ping,
    search: () => call('search_nodes', { query: queries.query() }),
    write: () => call('create_entities', { entities: [entityOf(texts.page(written++))] }),
    close,
  };
}
