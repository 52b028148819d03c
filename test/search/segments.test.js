import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { searchMemory } from '../../src/search/find-pages.ts';
import { SEGMENT_FORMAT } from '../../src/search/index/segment.ts';
import { listMemory } from '../../src/search/list-pages.ts';
import { Upkeep } from '../../src/search/upkeep.ts';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import {
  connect,
  contentOf,
  inStore,
  numbered,
  pathsOf,
  purge,
  storePages,
} from './search-support.js';

const WORDS = ['plum', 'pear', 'quince', 'fig', 'damson', 'medlar', '杭州', 'café'];
const settings = { HOLDALL_LOG: 'silent' };

const orchard = (count, name = 'p') =>
  numbered(count, (n) => ({ path: `${name}${n}`, body: `plum ${name}word${n}` }));

const restart = async (holdall) => {
  await holdall.stop();
  return startHoldall({ place: holdall.place, settings });
};

const find = async (holdall, query) => pathsOf(await holdall.asOwner(searchMemory, { query }));

/** The decrypted bytes of every stored segment. */
function storedSegments(holdall) {
  return inStore(holdall, async ({ index: { segments } }) => {
    const ranges = await segments.ranges(SEGMENT_FORMAT);
    return Promise.all(ranges.map((range) => segments.open(SEGMENT_FORMAT, range)));
  });
}

const pageArbitrary = fc.record({
  body: fc
    .array(fc.constantFrom(...WORDS, '\n# Heading\n'), { maxLength: 12 })
    .map((words) => words.join(' ')),
  tags: fc.subarray(['red', 'ripe']),
});

const stepArbitrary = fc.record({
  edits: fc.array(fc.tuple(fc.nat(120), fc.option(pageArbitrary)), { maxLength: 70, size: 'max' }),
  host: fc.nat(1),
  next: fc.constantFrom('nothing', 'search', 'fold', 'fold', 'purge'),
});

function applyEdits(holdall, edits) {
  return inStore(holdall, async ({ pages, pageChanges }) => {
    for (const [number, page] of edits) {
      const path = `p${number}`;
      const known = await pages.byPath(path);
      if (page) {
        const content = contentOf({ path, ...page });
        await (known ? pageChanges.replace(known, content) : pageChanges.create(content));
      } else if (known) {
        await pageChanges.moveToBin(known);
      }
    }
  });
}

async function answersOf({ asOwner }) {
  return [
    await asOwner(listMemory, { limit: 100, tags: ['red'] }),
    await asOwner(searchMemory, { query: 'plum pear 杭州', limit: 100 }),
    await asOwner(searchMemory, { query: 'cafe heading', tags: ['ripe'] }),
  ];
}

onEachDatabase('the stored index', (database) => {
  test('B16: two hosts on one database find what the other has just written', async () => {
    const first = await startHoldall({ database });
    const second = await startHoldall({ place: first.place });
    const [one, other] = [await connect(first), await connect(second)];
    expect(await other.find('tortoise')).toEqual([]);
    await one.write('pet', 'A tortoise.');
    expect(await other.find('tortoise')).toEqual(['pet']);
    await other.write('pet', 'A parrot.');
    expect([await one.find('tortoise'), await one.find('parrot')]).toEqual([[], ['pet']]);
  });

  test('B4: running, restarted and rebuilt indexes all give the same answers', async () => {
    let segmentsSeen = 0;
    const steps = fc.array(stepArbitrary, { minLength: 6, maxLength: 10 });
    const property = fc.asyncProperty(steps, async (history) => {
      const first = await startHoldall({ database });
      const hosts = [first, await startHoldall({ place: first.place })];
      for (const { edits, host, next } of history) {
        await applyEdits(first, edits);
        if (next === 'search') {
          await find(hosts[host], 'plum');
        } else if (next === 'fold') {
          await Promise.all([hosts[host].host.search.drain(), applyEdits(first, edits.slice(-3))]);
        } else if (next === 'purge') {
          await purge(first, (await storePages(first, [{ path: 'doomed' }]))[0]);
        }
      }
      const expected = await answersOf(first);
      expect(await answersOf(hosts[1])).toEqual(expected);
      await hosts[1].stop();

      const restarted = await restart(first);
      segmentsSeen += (await storedSegments(restarted)).length;
      expect(await answersOf(restarted)).toEqual(expected);

      const rebuilt = await restart(restarted);
      await queryDirectly(rebuilt.place, 'DELETE FROM index_segments');
      expect(await answersOf(rebuilt)).toEqual(expected);
      await rebuilt.stop();
    });
    await fc.assert(property, { seed: 2, numRuns: database === 'sqlite' ? 6 : 2 });
    expect(segmentsSeen).toBeGreaterThan(0);
  });

  test('a restart loads segments, and a page that was damaged since is left out', async () => {
    const first = await startHoldall({ database });
    await storePages(first, orchard(100));
    await first.host.search.drain();
    await queryDirectly(first.place, "UPDATE pages SET sealed = 'junk' WHERE key = 1");

    const second = await restart(first);
    const logged = vi.spyOn(second.host.log, 'error');
    expect(await find(second, 'pword1')).toEqual(['p1']);
    expect(logged).not.toHaveBeenCalled();
    expect(await find(second, 'pword0 pword1')).toEqual(['p1']);
    expect(logged).toHaveBeenCalledOnce();
  });

  test('a damaged segment is rebuilt unasked, around a damaged page', async () => {
    const first = await startHoldall({ database });
    await storePages(first, orchard(100));
    await first.host.search.drain();
    await queryDirectly(first.place, "UPDATE index_segments SET sealed = 'junk'");
    await queryDirectly(first.place, "UPDATE pages SET sealed = 'junk' WHERE key = 1");

    const second = await restart(first);
    expect((await second.asOwner(listMemory, {})).total).toBe(99);
    const [segment] = await storedSegments(await restart(second));
    expect(segment.includes('pword99')).toBe(true);
  });

  test('segments are sealed, and a purge drops only those that held the page', async () => {
    const holdall = await startHoldall({ database });
    await storePages(holdall, orchard(200, 'kept'));
    await holdall.host.search.drain();
    const [doomed] = await storePages(holdall, orchard(70, 'doomed'));
    await holdall.host.search.drain();
    const holdsIt = (bytes) => bytes.includes('doomedword0');
    expect((await storedSegments(holdall)).map(holdsIt)).toEqual([false, true]);
    const rows = await queryDirectly(holdall.place, 'SELECT sealed FROM index_segments');
    expect(rows.map(({ sealed }) => holdsIt(sealed))).toEqual([false, false]);

    await purge(holdall, doomed);
    expect((await storedSegments(holdall)).map(holdsIt)).toEqual([false]);
    expect(await find(holdall, 'doomedword0 doomedword1')).toEqual(['doomed1']);
    await holdall.host.search.drain();
    expect((await storedSegments(holdall)).map(holdsIt)).toEqual([false, false]);
  });

  test('a host that indexed a page before its purge does not store it afterwards', async () => {
    const first = await startHoldall({ database });
    const second = await startHoldall({ place: first.place });
    const [doomed] = await storePages(first, orchard(100));
    expect(await find(second, 'pword0')).toEqual(['p0']);
    await purge(first, doomed);
    await second.stop();
    expect((await storedSegments(first)).some((bytes) => bytes.includes('pword0'))).toBe(false);
  });
});

test('a search does not follow pages that arrive after it, nor miss one that is edited', async () => {
  const holdall = await startHoldall();
  const { host } = holdall;
  const [first] = await storePages(holdall, orchard(2));
  const early = await host.gate.asOperator(await host.store.host.contexts.byHandle('me'));
  await storePages(holdall, orchard(200, 'q'));
  await inStore(holdall, ({ pageChanges }) =>
    pageChanges.replace(first, contentOf({ path: first.path, body: 'plum edited' })),
  );
  await storePages(holdall, orchard(400, 'r'));

  const found = async (query) => pathsOf(await host.runner.run(early, searchMemory, { query }));
  expect([await found('edited'), await found('rword399')]).toEqual([[first.path], []]);
});

test('a search that lags an import finds a page that the import has since rewritten', async () => {
  const holdall = await startHoldall();
  const importing = (batch) =>
    inStore(holdall, (records) => records.index.imports.cover(() => batch(records.pageChanges)));
  // The index is then read for one caller alone, and not by the upkeep too.
  vi.spyOn(Upkeep.prototype, 'scheduleFolding').mockReturnValue();
  onTestFinished(() => vi.restoreAllMocks());
  await storePages(holdall, orchard(1));
  const early = await holdall.host.gate.asOperator(
    await holdall.host.store.host.contexts.byHandle('me'),
  );
  const [tea] = await storePages(holdall, [{ path: 'tea', body: 'Oolong' }]);
  await importing(async (changes) => {
    for (const page of orchard(200, 'q')) {
      await changes.create(contentOf(page));
    }
    await changes.replace(tea, contentOf({ path: 'tea', body: 'Oolong again' }));
  });

  await holdall.host.runner.run(early, searchMemory, { query: 'plum' });

  expect(await find(holdall, 'oolong')).toEqual(['tea']);
});
