import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

const TELL_CPU = new URL('tell-cpu.js', import.meta.url).href;

/** Of the user's own settings it keeps only where models are, so no run can reach their data. */
export function environmentWith(settings) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith('HOLDALL_') || name === 'HOLDALL_MODELS',
  );
  return { ...Object.fromEntries(inherited), HOLDALL_RATE_LIMIT: 'off', ...settings };
}

/** `holdall serve` on SQLite, with sealing, audit and durability as always. Stopping removes its folder. */
export async function startHoldall(settings, prepare) {
  const data = settings.HOLDALL_DATA ?? mkdtempSync(join(tmpdir(), 'holdall-bench-'));
  const env = environmentWith({ ...settings, HOLDALL_DATA: data });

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
    ...(await printedLinks(server.stdout)),
    env,
    token: created.toString().trim(),
    /** What the server has used so far, on all its threads. */
    async cpuMilliseconds() {
      server.send('cpu');
      const [{ user, system }] = await once(server, 'message');
      return (user + system) / 1000;
    },
    /** In bytes, after a full collection of its main thread. */
    async memory() {
      server.send('memory');
      return (await once(server, 'message'))[0];
    },
    async stop() {
      server.kill();
      await once(server, 'exit');
      rmSync(data, { recursive: true, force: true });
    },
  };
}

async function printedLinks(stdout) {
  let welcome = '';
  for await (const line of createInterface(stdout)) {
    welcome += `${line}\n`;
    if (line.includes('Ctrl+C')) {
      stdout.resume();
      const [, enrolmentLink] = /open this link.*\s+(http\S+)/.exec(welcome) ?? [];
      return { url: /MCP URL +(\S+)/.exec(welcome)[1], enrolmentLink };
    }
  }
  throw new Error('The server ended before it printed its URL');
}
