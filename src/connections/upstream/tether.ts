// A program that stands between Holdall and a connection's command. However Holdall ends, even by
// SIGKILL, the system closes this program's input, and it then ends all that the command started.
import { spawn } from 'node:child_process';

const GRACE_MS = 500;

const [command = '', ...args] = process.argv.slice(2);
const child = spawn(command, args, { detached: true, stdio: ['pipe', 'inherit', 'ignore'] });

function signalGroup(signal: NodeJS.Signals): void {
  try {
    if (child.pid) {
      process.kill(-child.pid, signal);
    }
  } catch {
    // Nothing is left of it.
  }
}

function finish(): void {
  signalGroup('SIGKILL');
  process.exit();
}

function stop(): void {
  child.stdin.end();
  setTimeout(signalGroup, GRACE_MS, 'SIGTERM');
  setTimeout(signalGroup, 2 * GRACE_MS, 'SIGKILL');
}

child.on('error', finish).on('exit', finish);
child.stdin.on('error', stop);
// Not piped: a command that has stopped reading would hide the end of our input.
process.stdin.on('data', (chunk) => child.stdin.write(chunk)).on('close', stop);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, stop);
}
