import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { addConnection } from '../../src/connections/add.ts';
import { decideTools, refreshTools } from '../../src/connections/approvals.ts';
import { listenOnLoopback } from '../support/loopback.js';
import { tempFolder } from '../support/places.js';

export const QUIET = { HOLDALL_LOG: 'silent' };

export function folderWith(files) {
  const folder = realpathSync(tempFolder());
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** One of MCP's reference servers, as a command. */
export function referenceServer(name, ...args) {
  const main = `@modelcontextprotocol/server-${name}/dist/index.js`;
  return {
    command: process.execPath,
    args: [createRequire(import.meta.url).resolve(main), ...args],
  };
}

/** Approves every tool that the server has now, as it is suggested. */
export async function approveAll(place, id) {
  const { tools } = await place.asOwner(refreshTools, { id });
  return place.asOwner(decideTools, { id, tools });
}

export async function bridge(place, settings) {
  await place.asOwner(addConnection, settings);
  return approveAll(place, settings.id);
}

export async function toolNames({ client }) {
  const { tools } = await client.listTools(undefined, { cacheMode: 'bypass' });
  return tools.map(({ name }) => name);
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
export const READ_ONLY = { annotations: { readOnlyHint: true } };
export const saying = (text) => ({ content: [{ type: 'text', text }] });

/** An MCP server that a test can make say anything. `intercept` answers in its place if it is set. */
export async function fakeUpstream(tools) {
  const upstream = { tools, calls: [], headers: [], connections: 0, answer: () => saying('done') };
  const { origin, stop, server } = await listenOnLoopback(async (request, response) => {
    upstream.headers.push(request.headers);
    if (upstream.intercept) {
      return upstream.intercept(request, response);
    }
    if (request.method !== 'POST') {
      return response.writeHead(405).end();
    }
    const { id, method, params } = await json(request);
    if (id === undefined) {
      return response.writeHead(202).end();
    }
    const result = await {
      initialize: () => ({
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'fake', version: '1' },
      }),
      'tools/list': () => ({ tools: upstream.tools }),
      'tools/call': () => upstream.calls.push(params) && upstream.answer(params),
    }[method]?.();
    const outcome = result ? { result } : { error: { code: -32601, message: 'Unknown' } };
    response.writeHead(200, { 'content-type': 'application/json' });
    return response.end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
  });
  server.on('connection', () => upstream.connections++);
  return Object.assign(upstream, { origin, stop, source: { url: `${origin}/mcp`, private: true } });
}
