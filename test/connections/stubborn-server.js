// An MCP server that outstays the end of its input and SIGTERM, and has a child that does too.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const LIFETIME = 60_000;
const helper = spawn('sh', ['-c', `trap "" TERM; exec sleep ${LIFETIME / 1000}`], {
  stdio: 'ignore',
});
process.on('SIGTERM', () => {});
setTimeout(process.exit, LIFETIME);

const RESULTS = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'stubborn', version: '1' },
  },
  'tools/list': { tools: [{ name: 'pids', inputSchema: { type: 'object' } }] },
  'tools/call': { content: [{ type: 'text', text: JSON.stringify([process.pid, helper.pid]) }] },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) {
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result: RESULTS[method] })}\n`);
  }
}
