import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { exported } from '../restore/archives.js';
import { connect } from '../search/search-support.js';
import { commandAt } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { tempFolder } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { cappedDisk, smallDisk } from './disks.js';
import { IS_LONG_RUN, TIME_LIMIT } from './sweep.js';

const BULK = randomBytes(30_000).toString('base64').replace(/.{60}/g, '$& ');

async function startOn({ folder }) {
  const holdall = await startHoldall({ settings: { HOLDALL_DATA: folder, HOLDALL_LOG: 'silent' } });
  return { ...holdall, ...(await connect(holdall)) };
}

it.each(IS_LONG_RUN ? [cappedDisk, smallDisk] : [cappedDisk])(
  'names a full disk, half-writes nothing, and carries on when there is room (%#)',
  async (makeDisk) => {
    const disk = makeDisk();
    const holdall = await startOn(disk);
    const { raw, write, find } = holdall;
    await write('first', 'Quince.');

    // Sent together, so that some share a commit with one that does not fit.
    const paths = Array.from({ length: 24 }, (_, n) => `n${n}`);
    const bodyOf = (n) => (n % 2 ? BULK : 'Short.');
    const send = (path, n) => raw('memory_write', { path, body: bodyOf(n) });
    const answers = await disk.whileFull(() => Promise.all(paths.map(send)));

    const refusals = answers.filter(({ isError }) => isError).map(({ content }) => content[0].text);
    expect(new Set(refusals)).toEqual(
      new Set([expect.stringMatching(/the disk that holds the database is full/)]),
    );
    const files = await exported(holdall);
    for (const [n, path] of paths.entries()) {
      const body = files[`memory/${path}.md`]?.toString().split('---\n').at(-1);
      expect(body, path).toBe(answers[n].isError ? undefined : bodyOf(n));
    }

    await write('later', `Quince. ${BULK}`);
    expect((await find('quince')).sort()).toEqual(['first', 'later']);
    expect(await queryDirectly(holdall.place, 'PRAGMA integrity_check')).toEqual([
      { integrity_check: 'ok' },
    ]);
  },
);

it.skipIf(process.platform === 'win32')('outlives a log file that cannot grow', () => {
  const module = new URL('../../dist/access/log.js', import.meta.url);
  const script = `
    const log = (await import('${module}')).createLog('info');
    log.error('first');
    setTimeout(() => { log.error('second'); console.log('alive'); }, 20);`;
  const limited = 'ulimit -f 0; exec "$0" --input-type=module -e "$1" 2>log';
  const { status, stdout } = spawnSync('sh', ['-c', limited, process.execPath, script], {
    cwd: tempFolder(),
    timeout: 30_000,
    killSignal: 'SIGKILL',
  });
  expect([status, String(stdout)]).toEqual([0, 'alive\n']);
});

if (IS_LONG_RUN) {
  it(
    'leaves a full disk as it was after an export or a backup that does not fit',
    async () => {
      const disk = smallDisk();
      const { place, write } = await startOn(cappedDisk());
      await write('long', BULK);
      const { ok, fails } = commandAt(place);
      const at = (name) => join(disk.folder, name);
      writeFileSync(at('old.zip'), 'An earlier export');
      const commands = [
        ['export', at('old.zip'), '--yes'],
        ['export', at('new.tar.gz')],
        ['export', at('folder'), '--folder'],
        ['backup', at('backup')],
      ];

      for (const command of commands) {
        expect(await disk.whileFull(() => fails(...command), 8192)).toMatch(/disk .*is full/);
        expect(readdirSync(disk.folder)).toEqual(['old.zip']);
        expect(readFileSync(at('old.zip'), 'utf8')).toBe('An earlier export');
      }
      for (const command of commands) {
        await ok(...command);
      }
    },
    TIME_LIMIT,
  );

  it('names a full disk to a command that starts on it', async () => {
    const disk = smallDisk();
    const { place, write, stop } = await startOn(disk);
    await write('first', 'Quince.');
    await stop();
    const { ok, fails } = commandAt(place);

    expect(await disk.whileFull(() => fails('search', 'quince'))).toMatch(/disk .*is full/);
    expect(await ok('search', 'quince')).toContain('first');
  });
}
