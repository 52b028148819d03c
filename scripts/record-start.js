// A start runs few of its bundles' functions, and reading bytecode takes time. So this plays
// an assistant's first calls to `holdall stdio`, and keeps the bytecode of only what they ran.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const RECORDER = fileURLToPath(new URL('record-bytecode.js', import.meta.url));

async function call(client, name, input) {
  const { isError, content } = await client.callTool({ name, arguments: input });
  if (isError) {
    throw new Error(`${name}: ${content[0].text}`);
  }
}

export async function recordStart(bundles) {
  const data = mkdtempSync(join(tmpdir(), 'holdall-build-'));
  const client = new Client({ name: 'build', version: '1' });
  try {
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [RECORDER, bundles],
        // The client passes on none of the builder's own settings, so no real data is opened.
        env: { HOLDALL_DATA: data, HOLDALL_EMBEDDER: 'none' },
      }),
    );
    await client.listTools();
    await call(client, 'memory_write', { path: 'tea', body: 'Green tea.' });
    await call(client, 'memory_search', { query: 'tea' });
  } catch (error) {
    // As where SQLite did not install. The command then says so itself.
    console.error(`The command did not run, so its starts will be slower: ${error.message}`);
  } finally {
    await client.close();
    rmSync(data, { recursive: true, force: true });
  }
}
