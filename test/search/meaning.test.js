import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { anyone } from '../../src/access/operation.ts';
import { followingDuty } from '../../src/host/following.ts';
import { checkIntegrity } from '../../src/integrity/check.ts';
import { startHoldall } from '../support/holdall.js';
import { modelsFolder } from '../support/parts.js';
import { onEachDatabase, tempFolder } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { connect, inStore, numbered, pathsOf, purge, storePages } from './search-support.js';

const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder, HOLDALL_LOG: 'silent' };

const NOTES = [
  { path: 'n1', title: 'Pet', body: 'My dog Biscuit is terrified of thunderstorms.' },
  { path: 'n2', title: 'Taxes', body: 'The accountant needs all receipts by April.' },
  { path: 'n3', title: 'Deploys', body: 'We release with blue-green deployment on Kubernetes.' },
];
const BY_MEANING = 'which animal gets scared in bad weather';

const countPending = {
  action: 'memory.pending',
  input: z.object({}),
  admit: anyone,
  categories: ['memory'],
  run: (call, _input, { search }) => search.pendingEmbeddings(call),
};

/** Collects the texts that a host's real model is given. */
function watchEmbedding({ host }) {
  const spy = vi.spyOn(host.embedder, 'embedPassages');
  return () => spy.mock.calls.flatMap(([texts]) => texts);
}

function storedVectors(holdall) {
  return inStore(holdall, async ({ index }) => {
    const blocks = await index.vectors.after(holdall.host.embedder.model.id, 0, 100);
    return blocks.flatMap((block) => block.vectors);
  });
}

test('B2: without the model, a write is saved and found, and search says why', async () => {
  const holdall = await startHoldall({ settings: { ...settings, HOLDALL_MODELS: tempFolder() } });
  const { write, search } = await connect(holdall);
  await write('pet', 'A tortoise.');
  await holdall.host.search.drain();
  const result = await search('tortoise');
  expect([pathsOf(result), result.mode]).toEqual([['pet'], 'keywords']);
  expect(result.notes.join()).toContain('not been downloaded');
  expect(await holdall.asOwner(countPending)).toBe(1);
});

describe.skipIf(!modelsFolder)('with the model', () => {
  test('B13: a fresh host finds by meaning, also at the end of a long page', async () => {
    const holdall = await startHoldall({ settings });
    const diary = numbered(25, (n) => `Day ${n}. ${'We walked along the river. '.repeat(24)}`);
    const body = [...diary, 'The spare key is under the gnome.'].join('\n\n');
    const stale = { path: 'old', body: 'The zeppelin hangar lease.', lifecycle: 'stale' };
    await storePages(holdall, [...NOTES, { path: 'diary', body }, stale]);
    const { search, find } = await connect(holdall);

    const result = await search(BY_MEANING, { token_budget: 10_000 });
    expect([result.results[0].path, result.mode, result.notes]).toEqual(['n1', 'hybrid', []]);
    const [best] = (await search('how to unlock my door when locked out')).results;
    expect(best.passages[0].text).toBe('The spare key is under the gnome.');
    expect(await find('football scores')).toEqual([]);
    expect((await search('xqzv blorf wug')).notes.join()).toContain('best match is weak');
    expect(await find('zeppelin hangar')).toEqual(['old']);
  });

  test('hidden pages affect neither scores nor the backlog that is reported', async () => {
    const holdall = await startHoldall({ settings });
    await storePages(holdall, NOTES);
    const { search } = await connect(holdall);
    const before = await search(BY_MEANING);
    const hidden = (n) => ({ path: `h${n}`, body: BY_MEANING, sensitivity: 'sensitive' });
    await storePages(holdall, numbered(50, hidden));
    expect(await search(BY_MEANING)).toEqual(before);
    await holdall.host.search.drain();
    expect(await search(BY_MEANING)).toEqual(before);

    await storePages(
      holdall,
      numbered(50, (n) => ({ path: `p${n}`, body: 'plum' })),
    );
    expect((await search('plum')).notes.join()).toContain('waiting to be embedded: 50');
  });

  test('an append or a move embeds only what has changed', async () => {
    const holdall = await startHoldall({ settings });
    const { write, call } = await connect(holdall);
    await write('log', '# One\nPlums.\n# Two\nPears.');
    await holdall.host.search.drain();

    const embedded = watchEmbedding(holdall);
    await call('memory_write', { path: 'log', mode: 'append', body: '# Three\nFigs.' });
    await call('page_move', { path: 'log', to: 'orchard' });
    await holdall.host.search.drain();
    expect(embedded()).toEqual(['Note\n# Three\nFigs.']);
    expect(await holdall.asOwner(countPending)).toBe(0);
  });

  test('B2: a failing model leaves search on keywords', async () => {
    const holdall = await startHoldall({ settings });
    await storePages(holdall, NOTES);
    await holdall.host.embedder.close();
    const result = await (await connect(holdall)).search('receipts');
    expect([pathsOf(result), result.mode]).toEqual([['n2'], 'keywords']);
    expect(result.notes.join()).toContain('failed');
  });

  test("B14: another model's vectors are never used, even when passed off as ours", async () => {
    const first = await startHoldall({ settings });
    await storePages(first, NOTES);
    await first.host.search.drain();
    await queryDirectly(first.place, "UPDATE index_vectors SET model = 'another'");

    const second = await startHoldall({ place: first.place });
    expect(await second.asOwner(countPending)).toBe(3);
    const third = await startHoldall({ place: first.place });
    third.host.embedder.model.id = 'another';
    expect(await third.asOwner(countPending)).toBe(3);
    expect((await (await connect(third)).find(BY_MEANING))[0]).toBe('n1');
  });

  onEachDatabase('vectors', (database) => {
    test('a damaged block is embedded again unasked', async () => {
      const first = await startHoldall({ database, settings });
      await storePages(first, NOTES);
      await first.host.search.drain();
      await first.stop();
      await queryDirectly(first.place, "UPDATE index_vectors SET sealed = 'junk'");

      const second = await startHoldall({ place: first.place });
      expect((await (await connect(second)).find(BY_MEANING))[0]).toBe('n1');
      await second.host.search.drain();
      expect((await second.asOwner(checkIntegrity)).findings).toEqual([]);
    });

    test('B16: two hosts share a backlog without repeating each other', async () => {
      const first = await startHoldall({ database, settings });
      const hosts = [first, await startHoldall({ place: first.place })];
      const watched = hosts.map(watchEmbedding);
      await storePages(first, [
        ...NOTES,
        ...numbered(60, (n) => ({ path: `p${n}`, body: 'plum' })),
      ]);
      await Promise.all(hosts.map(({ host }) => followingDuty(host).run()));
      const pending = () => first.asOwner(countPending);
      await expect.poll(pending, { timeout: 60_000, interval: 200 }).toBe(0);
      for (const holdall of hosts) {
        expect((await (await connect(holdall)).find(BY_MEANING))[0]).toBe('n1');
      }
      expect(watched.flatMap((embedded) => embedded())).toHaveLength(63);
    });

    test('small blocks are merged, and a purge costs other pages nothing', async () => {
      const holdall = await startHoldall({ database, settings });
      const [doomed] = await storePages(holdall, NOTES);
      const { write, find } = await connect(holdall);
      for (let count = 0; count < 16; count++) {
        await write('counter', `Count ${count}`);
        await holdall.host.search.drain();
      }
      expect(await storedVectors(holdall)).toHaveLength(NOTES.length + 1);

      const embedded = watchEmbedding(holdall);
      await purge(holdall, doomed);
      const keys = (await storedVectors(holdall)).map(({ pageKey }) => pageKey);
      expect(keys).toHaveLength(NOTES.length);
      expect(keys).not.toContain(doomed.key);
      expect((await find('paperwork for the bookkeeper'))[0]).toBe('n2');
      expect(embedded()).toEqual([]);
    });
  });
});
