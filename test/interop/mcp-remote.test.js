import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { startEnrolled } from '../oauth/flow.js';
import { newCertificate } from '../support/certificate.js';
import { runCommand } from '../support/command.js';
import { freePort } from '../support/free-port.js';
import { connectOver } from '../support/mcp-client.js';
import { nginxPath, opensslPath } from '../support/parts.js';
import { tempFolder } from '../support/places.js';
import { allow, expectCompleted, writeAndSearch } from './journey.js';
import { startNginx } from './nginx.js';

const BRIDGE = fileURLToPath(
  new URL('../../node_modules/mcp-remote/dist/proxy.js', import.meta.url),
);
const NO_BROWSER = new URL('no-browser.js', import.meta.url).href;

async function connectThroughBridge(holdall, url, env) {
  const home = tempFolder();
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: ['--import', NO_BROWSER, BRIDGE, url, String(await freePort())],
    env: { HOME: home, USERPROFILE: home, MCP_REMOTE_CONFIG_DIR: home, ...env },
    stderr: 'pipe',
  });

  async function approveWhenAsked() {
    const link = await new Promise((resolve) => {
      createInterface(transport.stderr).on('line', (line) => {
        if (/^http\S+\/oauth\/authorize\?/.test(line)) {
          resolve(line);
        }
      });
    });
    expect(new URL(link).origin).toBe(new URL(url).origin);
    await fetch(await allow(holdall, link));
  }

  const connecting = connectOver(transport, { revision: '2025-11-25' });
  const [{ client }] = await Promise.all([connecting, approveWhenAsked()]);
  return client;
}

test('mcp-remote signs in, writes and finds', async () => {
  const holdall = await startEnrolled();
  const client = await connectThroughBridge(holdall, holdall.url);
  await expectCompleted(holdall, await writeAndSearch(client));
});

test.skipIf(!nginxPath || !opensslPath)('A18: so it does through nginx, over TLS', async () => {
  const port = await freePort();
  const HOLDALL_URL = `https://127.0.0.1:${port}`;
  const settings = { HOLDALL_URL, HOLDALL_TRUSTED_PROXIES: 'loopback' };
  const holdall = await startEnrolled({ settings });
  const certificate = newCertificate();
  await startNginx({ port, upstream: holdall.origin, ...certificate });
  const trust = { NODE_EXTRA_CA_CERTS: certificate.cert };

  const client = await connectThroughBridge(holdall, `${HOLDALL_URL}/mcp`, trust);
  await expectCompleted(holdall, await writeAndSearch(client));

  const doctor = ['doctor', '--port', new URL(holdall.origin).port];
  const [trusting, wary] = [
    await runCommand({ ...holdall.place, ...trust }, doctor),
    await runCommand(holdall.place, doctor),
  ];
  expect([trusting.code, wary.code], trusting.stdout).toEqual([0, 1]);
  expect(wary.stdout).toMatch(/FAILED +public URL.*\n.*certificate/);
});
