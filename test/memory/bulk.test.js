import { expect, it } from 'vitest';
import { runToEnd } from '../../src/cli/bulk.ts';
import { deleteClientPages, undeletePages } from '../../src/memory/bulk/delete-pages.ts';
import { movePagesUnder } from '../../src/memory/bulk/move-pages.ts';
import { HOUR, toUtc } from '../../src/pcp/time.ts';
import { listAudit } from '../../src/people/audit.ts';
import { copyIntoBucket, copyOutOfBucket } from '../../src/people/buckets/copy.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';

onEachDatabase('changes to many pages', (database) => {
  async function start() {
    const holdall = await startHoldall({ database });
    const { call } = await holdall.connect(EVERY_SCOPE, { name: 'careful' });
    await holdall.asOwner(createBucket, { name: 'work' });
    const all = (operation, input) => runToEnd({ run: holdall.asOwner }, operation, input);
    const paths = async (filter) => (await call('memory_list', filter)).pages.map((p) => p.path);
    return { holdall, call, all, paths };
  }

  it("B9: deletes one client's recent pages in batches, and brings just those back", async () => {
    const { holdall, call, all, paths } = await start();
    const noisy = await holdall.connect(undefined, { name: 'noisy' });
    const write = (path) => noisy.call('memory_write', { path, body: 'user said hello' });
    await write('old');
    await write('gone');
    await call('page_delete', { path: 'gone' });
    holdall.clock.advance(HOUR);
    const since = toUtc(holdall.clock());
    await Promise.all(Array.from({ length: 120 }, (_, index) => write(`junk/${index}`)));
    await call('memory_write', { path: 'kept', body: 'Mine' });

    const request = { client: 'noisy', since };
    expect((await all(deleteClientPages, { ...request, dry_run: true })).pages).toBe(120);
    expect((await all(deleteClientPages, { ...request, principal: 'human:x' })).pages).toBe(0);
    expect(await all(deleteClientPages, request)).toEqual({ pages: 120, skipped: 0 });
    expect(await paths()).toEqual(['kept', 'old']);

    await call('memory_write', { path: 'junk/7', body: 'Newer' });
    const period = { deleted_from: since, deleted_until: toUtc(holdall.clock()) };
    expect(await all(undeletePages, period)).toEqual({ pages: 119, skipped: 1 });
    expect((await call('memory_read', { path: 'junk/7' })).body).toBe('Newer');
    expect(await paths({ prefix: 'gone' })).toEqual([]);
  });

  it('moves the pages under a prefix, but not the text that they had before', async () => {
    const { holdall, call, all, paths } = await start();
    for (const path of ['site/a', 'site/b', 'sites']) {
      await call('memory_write', { path, body: 'Private draft' });
    }
    await call('memory_write', { path: 'site/a', body: 'Final' });
    expect((await all(movePagesUnder, { prefix: 'site/', partition: 'work' })).pages).toBe(2);
    await call('page_move', { path: 'site/b', partition: 'default' });
    expect(await paths({ partition: 'work' })).toEqual(['site/a']);

    const office = await holdall.connectWith({ partitions: [{ name: 'work' }] });
    const read = await office.call('memory_read', { path: 'site/a', history: true });
    expect(read.versions).toEqual([]);
    const refusal = await office.fail('page_move', { path: 'site/a', partition: 'default' });
    expect(refusal.code).toBe('forbidden');
    await expect(all(movePagesUnder, { prefix: 's', partition: 'no' })).rejects.toThrow(/no part/);
  });

  it('copies a bucket once, over nothing, and without a trace of its context', async () => {
    const { holdall, call } = await start();
    const team = await addContext(holdall, { handle: 'crew' });
    const write = (path, more) =>
      call('memory_write', {
        path,
        body: 'Text',
        frontmatter: { title: 'T', partition: 'work', ...more },
      });
    await write('diary', { partition: 'default' });
    await write('pay', { sensitivity: 'sensitive' });
    await write('taken');
    const { id } = await write('plan', { derived_from: ['diary', 'pay', 'taken'] });
    const scopes = ['memory:read', 'memory:write', 'ext.page:write'];
    const there = await team.connect(undefined, { scopes });
    await there.call('memory_write', { path: 'taken', body: 'Theirs' });

    async function copy() {
      const { copies } = await holdall.asOwner(copyOutOfBucket, { name: 'work' });
      return team.asOwner(copyIntoBucket, { name: 'default', copies });
    }
    expect(await copy()).toEqual({ copied: 1, known: 0, taken_paths: ['taken'] });
    await there.call('page_move', { path: 'plan', to: 'moved' });
    expect(await copy()).toEqual({ copied: 0, known: 1, taken_paths: ['taken'] });

    const page = await there.call('memory_read', { path: 'moved' });
    expect(page.frontmatter.derived_from).toEqual(['taken']);
    const seenThere = JSON.stringify([page, await team.asOwner(listAudit)]);
    expect(seenThere).not.toMatch(new RegExp(`${id}|careful|"work"|"me"`));
    expect(JSON.stringify(await holdall.asOwner(listAudit))).not.toContain('crew');
    expect((await there.call('memory_read', { path: 'taken' })).body).toBe('Theirs');
  });
});
