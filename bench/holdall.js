import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** `holdall serve` on an empty SQLite folder, with sealing, audit and durability as always. */
export async function startHoldall(settings) {
  const data = mkdtempSync(join(tmpdir(), 'holdall-bench-'));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HOLDALL_'));
  const env = {
    ...Object.fromEntries(inherited),
    HOLDALL_DATA: data,
    HOLDALL_RATE_LIMIT: 'off',
    ...settings,
  };

  const created = execFileSync(process.execPath, [COMMAND, 'token', 'create', 'bench'], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const server = spawn(process.execPath, [COMMAND, 'serve', '--port', '0'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const send = mcpSender(await printedUrl(server.stdout), created.toString().trim());

  return {
    send,
    call: (name, args) => send('tools/call', { name, arguments: args }),
    async stop() {
      server.kill();
      await once(server, 'exit');
      rmSync(data, { recursive: true, force: true });
    },
  };
}

async function printedUrl(stdout) {
  for await (const line of createInterface(stdout)) {
    const url = /MCP URL +(\S+)/.exec(line)?.[1];
    if (url) {
      stdout.resume();
      return url;
    }
  }
  throw new Error('The server ended before it printed its URL');
}

/** Bare HTTP: an SDK client's own cost would pad the empty request and flatter every ratio. */
function mcpSender(url, token) {
  const agent = new Agent({ keepAlive: true });
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2025-11-25',
  };
  return async (method, params) => {
    const sent = request(url, { method: 'POST', agent, headers });
    sent.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
    const [response] = await once(sent, 'response');
    const answer = await text(response);
    const { result } = JSON.parse(answer);
    if (!result || result.isError) {
      throw new Error(`${method} failed: ${answer}`);
    }
    return result.structuredContent;
  };
}
