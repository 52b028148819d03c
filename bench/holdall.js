import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

const TELL_CPU = new URL('tell-cpu.js', import.meta.url).href;

/** `holdall serve` on an empty SQLite folder, with sealing, audit and durability as always. */
export async function startHoldall(settings, prepare) {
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
  await prepare?.(env);
  const server = spawn(process.execPath, ['--import', TELL_CPU, COMMAND, 'serve', '--port', '0'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  return {
    url: await printedUrl(server.stdout),
    env,
    token: created.toString().trim(),
    /** What the server has used so far, on all its threads. */
    async cpuMilliseconds() {
      server.send('cpu');
      const [{ user, system }] = await once(server, 'message');
      return (user + system) / 1000;
    },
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
