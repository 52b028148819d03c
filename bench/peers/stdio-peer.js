import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** A first call may download a model. */
const PATIENCE = { timeout: 600_000 };

/** Another memory's own MCP server. `settingsFor` is given an empty folder for its data. */
export async function startPeer(command, args, settingsFor) {
  const folder = mkdtempSync(join(tmpdir(), 'holdall-peer-'));
  const env = { ...process.env, ...settingsFor(folder) };
  const client = new Client({ name: 'bench', version: '1' });
  async function close() {
    await client.close();
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    const transport = new StdioClientTransport({
      command,
      args,
      env,
      cwd: folder,
      stderr: 'ignore',
    });
    await client.connect(transport, PATIENCE);
  } catch (cause) {
    await close();
    throw new Error(`Cannot start ${command}, which must be on the PATH: ${cause.message}`);
  }
  return {
    call: async (name, input) =>
      jsonOf(await client.callTool({ name, arguments: input }, PATIENCE)),
    close,
  };
}

/** Peers report failures as ordinary text, and a failure must never be scored as a miss. */
function jsonOf({ content: [{ text }], isError }) {
  const json = !isError && text.startsWith('{') ? JSON.parse(text) : undefined;
  if (!json || json.error) {
    throw new Error(`A call failed: ${text.slice(0, 300)}`);
  }
  return json;
}
