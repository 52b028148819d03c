import { describe, expect, it, vi } from 'vitest';
import { sweepContexts } from '../../src/host/retention.ts';
import { MINUTE } from '../../src/pcp/time.ts';
import { embedPending } from '../../src/search/embed-pending.ts';
import { memoryStatus } from '../../src/search/memory-status.ts';
import { IndexSegments } from '../../src/store/context/index-segments.ts';
import { IndexVectors } from '../../src/store/context/index-vectors.ts';
import { connect, numbered, storePages } from '../search/search-support.js';
import { commandAt } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { modelsFolder } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';

const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };

async function start(database) {
  const holdall = await startHoldall({ database, settings, custody: 'user' });
  const spy = vi.spyOn(holdall.host.embedder, 'embedPassages');
  return {
    ...holdall,
    embedded: () => spy.mock.calls.flatMap(([texts]) => texts),
    pending: async () => (await holdall.asOwner(memoryStatus)).pending_embeddings,
    rowsOf: (table) => queryDirectly(holdall.place, `SELECT length(sealed) AS size FROM ${table}`),
  };
}

describe.skipIf(!modelsFolder)('under user custody', () => {
  onEachDatabase('a write', (database) => {
    it('embeds what is new in it and no more, without loading the index', async () => {
      const holdall = await start(database);
      const { write, find } = await connect(holdall);
      const loads = [
        vi.spyOn(IndexSegments.prototype, 'ranges'),
        vi.spyOn(IndexVectors.prototype, 'after'),
      ];
      await Promise.all(numbered(20, (n) => write(`n${n}`, `Note ${n}.`)));
      await write('pet', '# Dog\n\nBiscuit fears thunder.');
      await write('pet', '# Dog\n\nBiscuit fears thunder.\n\n# Tax\n\nReceipts by April.');
      const loaded = loads.flatMap(({ mock }) => mock.calls);
      vi.restoreAllMocks();

      expect(loaded).toEqual([]);
      expect((await holdall.rowsOf('index_vectors')).length).toBeLessThan(16);
      expect(await holdall.pending()).toBe(0);
      expect(holdall.embedded()).toHaveLength(22);
      expect((await find('which animal is scared of storms'))[0]).toBe('pet');
    });
  });

  it('searches store the index and work off a backlog in pieces, and a command does the rest', async () => {
    const holdall = await start();
    await storePages(
      holdall,
      numbered(100, (n) => ({ path: `n${n}`, body: `Note ${n}.` })),
    );
    await (await connect(holdall)).search('note');
    expect(holdall.embedded()).toHaveLength(32);
    expect(await holdall.rowsOf('index_segments')).toHaveLength(1);
    expect(await holdall.asOwner(embedPending, { max_passages: 3 })).toMatchObject({ embedded: 3 });
    expect(await holdall.pending()).toBeGreaterThan(0);
    await commandAt(holdall.place).ok('embed');
    expect(await holdall.pending()).toBe(0);
  });

  it('searches clear away the vectors of text that has changed', async () => {
    const holdall = await start();
    const { write, search } = await connect(holdall);
    for (let n = 0; n < 16; n++) {
      await write('draft', `Draft ${n}.`);
    }
    const [before] = await holdall.rowsOf('index_vectors');
    await search('draft');
    const [after, ...others] = await holdall.rowsOf('index_vectors');
    expect([after.size < before.size / 10, others]).toEqual([true, []]);
  });

  it("retention drops an expired page's vectors without keys, and a search mends the rest", async () => {
    const holdall = await start();
    const expires = new Date(holdall.clock() + MINUTE).toISOString();
    await storePages(holdall, [
      { path: 'gone', body: 'Soon over.', expires },
      { path: 'pet', body: 'Biscuit fears thunder.' },
    ]);
    await holdall.asOwner(embedPending);
    holdall.clock.advance(2 * MINUTE);
    await sweepContexts(holdall.host);
    expect(await holdall.rowsOf('index_vectors')).toEqual([]);
    expect(await (await connect(holdall)).find('dog scared of storms')).toEqual(['pet']);
  });
});
