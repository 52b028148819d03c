// A start runs few of its bundles' functions, and reading bytecode takes time. So this plays
// an assistant's first calls to `holdall stdio`, and keeps the bytecode of only what they ran.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const RECORDER = fileURLToPath(new URL('record-bytecode.js', import.meta.url));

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
    await client.callTool({ name: 'memory_write', arguments: { path: 'tea', body: 'Green tea.' } });
    await client.callTool({ name: 'memory_search', arguments: { query: 'tea' } });
  } catch (error) {
    // As where SQLite did not install. The command then says so itself.
    console.error(`The command did not start, so all its code is compiled: ${error.message}`);
  } finally {
    await client.close();
    rmSync(data, { recursive: true, force: true });
  }
}
