// Runs lines of the docs. A real shell reads each, with a `holdall` that only notes what it was
// given. One lasting process then runs that, since a start for each would take most of the time.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateIdentity, identityToRecipient } from 'age-encryption';
import { expect } from 'vitest';
import { tempFolder } from '../support/places.js';

const STAND_IN = `#!/bin/sh
printf '%s\\0' "$@" > "$0.args"
command -p env -0 > "$0.env"
command -p cat > "$0.input"
`;

const RECOVERY_KEY = /^\w{4}([- ]\w{4}){7}$/m;

const AGE = await identityToRecipient(await generateIdentity());

export function startTerminal() {
  const child = fork(new URL('terminal-process.js', import.meta.url), { env: {}, execArgv: [] });

  /** An empty home folder, with nothing of the developer's environment and no other program. */
  function newHome() {
    const folder = tempFolder();
    const standIn = join(tempFolder(), 'holdall');
    writeFileSync(standIn, STAND_IN, { mode: 0o755 });
    const place = { HOLDALL_DATA: join(folder, 'data'), HOLDALL_EMBEDDER: 'none' };
    const assignments = [];
    const env = {
      ...place,
      HOME: folder,
      PATH: join(standIn, '..'),
      HOLDALL_PASSPHRASE: 'four plain words together',
      AGE,
    };
    const noted = (name) => readFileSync(`${standIn}.${name}`, 'utf8');
    const notedList = (name) => noted(name).split('\0').slice(0, -1);

    async function run(line) {
      rmSync(`${standIn}.args`, { force: true });
      execFileSync('/bin/sh', ['-c', [...assignments, line].join('\n')], {
        cwd: folder,
        env,
        input: '',
      });
      child.send({
        // The reader would be asked at a terminal.
        args: ['--yes', ...notedList('args')],
        env: Object.fromEntries(notedList('env').map((pair) => pair.split(/=(.*)/s))),
        input: noted('input'),
        folder,
      });
      const [result] = await once(child, 'message');
      // Once a recovery key has been shown, the reader types that when asked.
      env.HOLDALL_PASSPHRASE = RECOVERY_KEY.exec(result.output)?.[0] ?? env.HOLDALL_PASSPHRASE;
      return result;
    }

    async function ok(line) {
      const { code, output } = await run(line);
      expect(code, `${line}\n${output}`).toBe(0);
    }

    return { folder, place, run, ok, assign: (line) => assignments.push(line) };
  }

  return { newHome, close: () => child.kill() };
}
