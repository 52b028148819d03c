import { expect, it } from 'vitest';
import { listDeletedPages, purgePage } from '../../src/memory/delete-page.ts';
import { MAX_RESULT_BYTES } from '../../src/pcp/limits.ts';
import { DAY } from '../../src/pcp/time.ts';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';

onEachDatabase("a page's life", (database) => {
  async function start() {
    const holdall = await startHoldall({ database });
    const { call, fail } = await holdall.connect(undefined, { name: 'assistant' });
    const write = (path, body) => call('memory_write', { path, body });
    const found = async (query) => (await call('memory_search', { query })).results;
    return { holdall, call, fail, write, found };
  }

  it('lists, reads and restores earlier versions, and loses none by restoring', async () => {
    const { call, fail, write } = await start();
    const first = await write('home', 'Porto');
    const second = await write('home', 'Ghent');

    const { versions } = await call('memory_read', { path: 'home', history: true });
    expect(versions).toEqual([
      {
        version: 1,
        updated: first.updated,
        replaced: second.updated,
        client: 'assistant',
        characters: 5,
      },
    ]);

    await call('page_restore', { path: 'home', version: 1 });
    expect((await call('page_restore', { path: 'home', version: 1 })).change).toBe('unchanged');
    expect((await call('memory_read', { path: 'home' })).body).toBe('Porto');
    expect((await call('memory_read', { path: 'home', version: 2 })).body).toBe('Ghent');
    expect((await fail('memory_read', { path: 'home', version: 3 })).code).toBe('not_found');
  });

  it('takes exactly one of path and id', async () => {
    const { fail, write } = await start();
    const { id } = await write('home', 'Porto');

    for (const address of [{}, { id, path: 'home' }, { id: 'a\0b' }]) {
      expect((await fail('memory_read', address)).code).toBe('invalid_input');
    }
  });

  it('moves a page with its id and history, and never over another', async () => {
    const { call, fail, write, found } = await start();
    const { id } = await write('inbox/shed', 'Timber');
    await write('projects/fence', 'Wire');

    expect((await fail('page_move', { id, to: 'Projects/Fence' })).code).toBe('conflict');
    await call('page_move', { id, to: 'projects/shed' });
    await call('page_move', { id, to: 'projects/Shed' });

    expect(await call('memory_read', { id, version: 1 })).toMatchObject({ body: 'Timber' });
    expect(await found('timber')).toMatchObject([{ id, path: 'projects/Shed' }]);
    expect((await write('inbox/shed', 'Another')).change).toBe('created');
  });

  it('B18: deletes the one page that search found, and brings it back', async () => {
    const { call, fail, write, found } = await start();
    await write('tea/morning', 'Tea in the morning');
    await write('tea/evening', 'Tea in the evening');
    const [{ id }] = await found('tea in the evening');

    await call('page_delete', { id });

    expect(await found('tea in the evening')).toMatchObject([{ path: 'tea/morning' }]);
    expect((await call('memory_list')).pages).toHaveLength(1);
    expect((await fail('memory_read', { id })).code).toBe('not_found');

    await write('tea/evening', 'Cocoa');
    expect((await fail('page_restore', { id })).code).toBe('conflict');
    await call('page_restore', { id, to: 'tea/late' });
    expect((await found('tea in the evening'))[0]).toMatchObject({ id, path: 'tea/late' });
  });

  it('keeps a deleted page for 30 days', async () => {
    const { holdall, call, fail, write } = await start();
    const { id } = await write('old', 'Text');
    await call('page_delete', { id });

    holdall.clock.advance(29 * DAY);
    expect((await holdall.asOwner(listDeletedPages)).pages).toMatchObject([{ id }]);
    holdall.clock.advance(2 * DAY);
    expect((await holdall.asOwner(listDeletedPages)).pages).toEqual([]);
    expect((await fail('page_restore', { id })).code).toBe('not_found');
  });

  it('B18: purges a page with its history, for every process', async () => {
    const { holdall, fail, write, found } = await start();
    await write('secret', 'Quince, first');
    const { id } = await write('secret', 'Quince, second');
    expect(await found('quince')).toHaveLength(1);

    await (await startHoldall({ place: holdall.place })).asOwner(purgePage, { id });

    expect(await found('quince')).toEqual([]);
    expect((await fail('page_restore', { id })).code).toBe('not_found');
    const sealed = 'SELECT sealed FROM pages UNION ALL SELECT sealed FROM page_versions';
    expect(await queryDirectly(holdall.place, sealed)).toEqual([{ sealed: null }]);
  });

  it('gives a long page in parts that fit a result and add up to it', async () => {
    const { call, fail, write } = await start();
    const whole = `${'A line of text.\n'.repeat(8000)}${'😀'.repeat(40_000)}${'東京'.repeat(20_000)}`;
    await write('long', whole);

    const parts = [];
    for (let offset = 0; offset !== undefined; ) {
      const part = await call('memory_read', { path: 'long', offset });
      expect(Buffer.byteLength(part.body)).toBeLessThan(MAX_RESULT_BYTES);
      expect(part.body.isWellFormed()).toBe(true);
      parts.push(part.body);
      offset = part.next_offset;
    }

    expect(parts.join('')).toBe(whole);
    expect(parts[0]).toMatch(/text\.\n$/);
    const beyond = await fail('memory_read', { path: 'long', offset: whole.length + 1 });
    expect(beyond.code).toBe('invalid_input');
  });
});
