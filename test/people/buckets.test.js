import { expect, it } from 'vitest';
import { createBucket } from '../../src/people/buckets/create.ts';
import { listBuckets } from '../../src/people/buckets/list.ts';
import { describeBucket, emptyBucket, removeBucket } from '../../src/people/buckets/manage.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';

const moveTo = (partition) => ({ mode: 'append', body: '', frontmatter: { partition } });

onEachDatabase('buckets', (database) => {
  async function start() {
    const holdall = await startHoldall({ database });
    const owner = await holdall.connect([...EVERY_SCOPE, 'ext.bucket:write']);
    await holdall.asOwner(createBucket, { name: 'work' });
    await owner.call('bucket_create', { label: 'Home', description: 'The <flat>' });
    const given = (levels) =>
      holdall.connectWith({
        scopes: [...EVERY_SCOPE, 'ext.bucket:write'],
        partitions: Object.entries(levels).map(([name, level]) => ({ name, level })),
      });
    return { holdall, owner, given };
  }

  it('B25: keeps each assistant to its own on search, list, read, brief and the log', async () => {
    const { owner, given } = await start();
    const [atWork, atHome] = [await given({ work: 'write' }), await given({ home: 'write' })];
    await atWork.call('memory_write', { path: 'work/site', body: 'The site runs on Hugo' });
    await atHome.call('memory_write', { path: 'home/site', body: 'The site of the new shed' });

    const everything = [
      (await atWork.call('memory_search', { query: 'site' })).results,
      (await atWork.call('memory_list')).pages,
      (await atWork.call('context_brief')).memory,
    ];
    for (const pages of everything) {
      expect(pages).toMatchObject([{ path: 'work/site', partition: 'work' }]);
    }
    expect((await atWork.fail('memory_read', { path: 'home/site' })).code).toBe('not_found');
    expect((await atWork.call('partition_list')).partitions).toEqual([
      { name: 'work', access: ['read', 'propose', 'write'], review_required: false },
    ]);
    expect(JSON.stringify(await atWork.call('audit_list'))).not.toContain('home');
    expect((await owner.call('memory_list')).pages).toHaveLength(2);
  });

  it('answers for a hidden bucket as for none, and gives a narrowed grant no new one', async () => {
    const { given } = await start();
    const { fail } = await given({ work: 'write' });
    const writeIn = (partition) =>
      fail('memory_write', { path: 'a', body: 'b', frontmatter: { title: 'T', partition } });

    expect(await writeIn('home')).toEqual(await writeIn('nowhere'));
    expect((await fail('bucket_create', { label: 'Home' })).code).toBe('forbidden');
  });

  it('lets a grant read, propose or write, bucket by bucket, and move only with both', async () => {
    const { owner, given } = await start();
    const { call, fail } = await given({ default: 'read', home: 'propose', work: 'write' });
    const page = (partition) => ({
      path: partition,
      body: 'Text',
      frontmatter: { title: 'T', partition },
    });

    expect((await fail('memory_write', page('default'))).code).toBe('forbidden');
    expect((await call('memory_write', page('home'))).applied).toBe(false);
    expect((await call('memory_write', page('work'))).applied).toBe(true);
    expect((await fail('memory_write', { path: 'work', ...moveTo('home') })).code).toBe(
      'forbidden',
    );

    await owner.call('memory_write', { path: 'work', body: 'Rewritten' });
    expect((await owner.call('memory_read', { path: 'work' })).frontmatter.partition).toBe('work');
    await owner.call('memory_write', { path: 'work', ...moveTo('default') });
    const newcomer = await given({ default: 'read' });
    expect(await newcomer.call('memory_read', { path: 'work', history: true })).toMatchObject({
      body: 'Rewritten',
      versions: [],
    });
  });

  it('describes, empties with undo, and removes a bucket, whose name then gives no grant anything', async () => {
    const { holdall, owner, given } = await start();
    const atWork = await given({ work: 'write' });
    const { id } = await atWork.call('memory_write', { path: 'plan', body: 'Text' });
    await holdall.asOwner(describeBucket, { name: 'work', label: 'Day job' });
    expect((await holdall.asOwner(listBuckets)).buckets.at(-1)).toMatchObject({
      name: 'work',
      label: 'Day job',
      pages: 1,
    });
    expect((await owner.raw('partition_list')).content[0].text).toContain(
      'The &lt;flat&gt;</memory_data>',
    );

    await expect(holdall.asOwner(removeBucket, { name: 'work' })).rejects.toThrow(/holds pages/);
    expect(await holdall.asOwner(emptyBucket, { name: 'work' })).toEqual({
      deleted: 1,
      done: true,
    });
    await holdall.asOwner(removeBucket, { name: 'work' });
    await holdall.asOwner(createBucket, { name: 'work' });
    await owner.call('page_restore', { id });

    expect((await atWork.call('memory_list')).pages).toEqual([]);
    await expect(holdall.asOwner(removeBucket, { name: 'default' })).rejects.toThrow(
      /every context/,
    );
  });
});
