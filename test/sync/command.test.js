import { expect, it, vi } from 'vitest';
import { listAudit } from '../../src/people/audit.ts';
import { keepInStep, outlineOf } from '../../src/portability/sync/watch.ts';
import { runCommand, spawnCommand } from '../support/command.js';
import { convert, SECRETS } from '../support/custody.js';
import { startSynced } from './support.js';

const PATIENTLY = { timeout: 20_000 };

it('watches under user custody, excludes a second sync, and outlives its own death', async () => {
  const s = await startSynced();
  await convert(s.holdall);
  const place = { ...s.holdall.place, HOLDALL_PASSPHRASE: SECRETS.passphrase };
  await s.write('a', 'First\n');
  s.save('old.md', '---\nexpires: 2001-01-01\n---\nGone.');
  const watch = spawnCommand(place, ['sync', s.folder, '--watch']);
  await watch.printed(/not encrypted[\s\S]*Watching/, 'stderr');
  await expect(s.sync()).rejects.toThrow(/another sync/);

  s.save('b.md', 'Second\n');
  await s.erase({ paths: ['a'] });
  await watch.printed(/page created +b\.md/);
  await vi.waitFor(() => expect(Object.keys(s.files())).toEqual(['b.md', 'old.md']), PATIENTLY);
  watch.child.kill('SIGKILL');
  expect((await watch.ended).stderr.match(/Skipped old/g)).toHaveLength(1);
  s.unlink('old.md');
  await s.sync();

  s.unlink('b.md');
  const refused = await runCommand(place, ['sync', s.folder]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('Add --yes') });
  expect(await s.pages()).toEqual({ b: 'Second\n' });
  const { stdout } = await runCommand(place, ['sync', s.folder, '--yes', '--json', '--afresh']);
  expect(JSON.parse(stdout).changes).toEqual([{ file: 'b.md', change: 'page_deleted' }]);
});

it('writes no audit entry while it is idle', async () => {
  const s = await startSynced();
  const stop = new AbortController();
  const selection = { partition: 'default', sensitive: false };
  let looks = 0;
  function look() {
    if (++looks === 20) {
      stop.abort();
    }
    return s.glance((call) => outlineOf(call, s.folder, selection));
  }
  await keepInStep({ look, sync: s.sync, intervalMs: 1, signal: stop.signal });
  const { entries } = await s.holdall.asOwner(listAudit, { category: 'memory' });
  expect(entries.map(({ action }) => action)).toEqual(['sync.run']);
});
