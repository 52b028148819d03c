// The built command, as a person or an assistant would start it. Build first: `npm run build`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { connectOver } from './mcp-client.js';

export const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** A Node and the command's file. Each `program` below takes another pair. */
const BUILT = [process.execPath, COMMAND];

/** A developer's own HOLDALL_ settings must never steer a test to their real data. */
function environmentOf(place) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HOLDALL_'));
  return { ...Object.fromEntries(inherited), ...place };
}

/** Starts the command. `output` grows as it prints, and `ended` adds `code` and `signal`. */
export function spawnCommand(place, args, { program: [node, main] = BUILT, ...options } = {}) {
  const child = spawn(node, [main, ...args], {
    env: environmentOf(place),
    ...options,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  // A command may end without reading all of its input.
  child.stdin.on('error', () => {});
  const ended = once(child, 'close').then(([code, signal]) => ({ ...output, code, signal }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });

  /** Resolves with the match once `pattern` has been printed, and rejects if it never is. */
  function printed(pattern, stream = 'stdout') {
    return new Promise((resolve, reject) => {
      const look = () => pattern.test(output[stream]) && resolve(pattern.exec(output[stream]));
      child[stream].on('data', look);
      look();
      ended.then(({ stderr }) => reject(new Error(`Ended without printing ${pattern}: ${stderr}`)));
    });
  }

  return { child, output, ended, printed };
}

/** Runs the command to its end: `{ code, stdout, stderr }`. */
export function runCommand(place, args, { input = '', ...options } = {}) {
  const { child, ended } = spawnCommand(place, args, options);
  child.stdin.end(input);
  return ended;
}

/** Shorthands for one place: `ok` gives stdout, `json` parses it, `fails` gives the one line. */
export function commandAt(place, options) {
  async function ok(...args) {
    const { code, stdout, stderr } = await runCommand(place, args, options);
    expect(code, stderr).toBe(0);
    return stdout;
  }

  async function fails(...args) {
    const { code, stdout, stderr } = await runCommand(place, args, options);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(/^holdall: .+\n$/);
    return stderr;
  }

  return { ok, fails, json: async (...args) => JSON.parse(await ok(...args, '--json')) };
}

/** `holdall serve` on a free port. `enrolmentLink` is undefined once the owner has enrolled. */
export async function spawnServe(place, args = ['--port', '0'], options = {}) {
  const running = spawnCommand(place, ['serve', ...args], options);
  await running.printed(/Ctrl\+C/);
  const [, url] = /MCP URL +(\S+)/.exec(running.output.stdout);
  const [, enrolmentLink] = /open this link.*\s+(http\S+)/.exec(running.output.stdout) ?? [];

  function stop(signal = 'SIGTERM') {
    running.child.kill(signal);
    return running.ended;
  }

  const { pid } = running.child;
  return { ...running, url, origin: new URL(url).origin, enrolmentLink, pid, stop };
}

/** An official client on `holdall stdio`, with the child's `pid` and its `stderr()` so far. */
export async function connectOverStdio(place, { client, program = BUILT, ...options } = {}) {
  const [node, main] = program;
  const transport = new StdioClientTransport({
    command: node,
    args: [main, 'stdio', ...(client ? ['--client', client] : [])],
    env: place,
    stderr: 'pipe',
  });
  let stderr = '';
  transport.stderr.on('data', (text) => {
    stderr += text;
  });
  const connection = await connectOver(transport, options);
  return { ...connection, pid: transport.pid, stderr: () => stderr };
}
