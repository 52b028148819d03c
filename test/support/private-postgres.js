import { execFile, execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './free-port.js';
import { initdbPath } from './parts.js';

/** PostgreSQL refuses to run as root. */
function databaseUser() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
}

/** A server that one test or benchmark has to itself. Call `remove` at the end. */
export async function startPrivatePostgres(settings) {
  const cwd = mkdtempSync(join(tmpdir(), 'holdall-postgres-'));
  const user = databaseUser();
  if (user) {
    chownSync(cwd, user.uid, user.gid);
  }
  const programs = dirname(realpathSync(initdbPath));
  const run = (program, ...args) =>
    promisify(execFile)(join(programs, program), ['-D', 'data', ...args], { cwd, ...user });

  const port = await freePort();
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', ...settings };
  const options = Object.entries(all)
    .map(([name, value]) => `-c ${name}=${value}`)
    .join(' ');
  const start = () => run('pg_ctl', 'start', '--log=log', '-o', options);
  /** `fast` ends each session in order. `immediate` is a crash, with recovery at the next start. */
  const stop = (mode) => run('pg_ctl', 'stop', '-m', mode);

  async function remove() {
    await stop('immediate').catch(() => {});
    rmSync(cwd, { recursive: true, force: true });
  }

  const pid = () => Number.parseInt(readFileSync(join(cwd, 'data', 'postmaster.pid'), 'utf8'), 10);

  await run('initdb', '--auth=trust', '--username=postgres', '--encoding=UTF8', '--no-sync');
  await start();
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, start, stop, remove, pid };
}
