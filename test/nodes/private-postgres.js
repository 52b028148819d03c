import { execFile, execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { freePort } from '../interop/nginx.js';
import { initdbPath } from '../support/parts.js';

/** PostgreSQL refuses to run as root. */
function databaseUser() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
}

/** A server that this test alone uses, and so may stop. */
export async function startPrivatePostgres() {
  const cwd = mkdtempSync(join(tmpdir(), 'holdall-postgres-'));
  const user = databaseUser();
  if (user) {
    chownSync(cwd, user.uid, user.gid);
  }
  const programs = dirname(realpathSync(initdbPath));
  const run = (program, ...args) =>
    promisify(execFile)(join(programs, program), ['-D', 'data', ...args], { cwd, ...user });

  const port = await freePort();
  // No test cuts the power. The log still reaches the system before a commit is acknowledged.
  const options = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off`;
  const start = () => run('pg_ctl', 'start', '--log=log', '-o', options);
  /** `fast` ends each session in order. `immediate` is a crash, with recovery at the next start. */
  const stop = (mode) => run('pg_ctl', 'stop', '-m', mode);

  onTestFinished(async () => {
    await stop('immediate').catch(() => {});
    rmSync(cwd, { recursive: true, force: true });
  });
  await run('initdb', '--auth=trust', '--username=postgres', '--encoding=UTF8', '--no-sync');
  await start();
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, start, stop };
}
