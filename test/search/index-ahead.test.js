import { expect, it, onTestFinished, vi } from 'vitest';
import { MAX_SEGMENT_SIZE } from '../../src/search/index/segment.ts';
import { SegmentBuilder } from '../../src/search/index/segment-builder.ts';
import { Upkeep } from '../../src/search/upkeep.ts';
import { IndexSegments } from '../../src/store/context/index-segments.ts';
import { folderWith, importerFor, manyNotes } from '../import/samples.js';
import { asFolder, exported, restore } from '../restore/archives.js';
import { ownerOf } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { connect, numbered, storePages } from './search-support.js';

const PAGES = 260;

/** As a command, which ends before any background work begins. */
function startWithoutUpkeep(options) {
  vi.spyOn(Upkeep.prototype, 'scheduleFolding').mockReturnValue();
  onTestFinished(() => vi.restoreAllMocks());
  return startHoldall(options);
}

function fillSegmentsWithAHundredPages() {
  const size = Object.getOwnPropertyDescriptor(SegmentBuilder.prototype, 'size').get;
  vi.spyOn(SegmentBuilder.prototype, 'size', 'get').mockImplementation(function () {
    return Math.ceil(MAX_SEGMENT_SIZE / 100) * size.call(this);
  });
}

const importNotes = ({ asOwner }) => importerFor(asOwner).from(folderWith(manyNotes(PAGES)));

async function expectNothingToIndex(holdall) {
  const indexed = vi.spyOn(SegmentBuilder.prototype, 'add').mockClear();
  const { find } = await connect(holdall);
  for (const number of [0, 99, 100, PAGES - 1]) {
    expect(await find(`n${number}`)).toContainEqual(expect.stringMatching(`n${number}$`));
  }
  expect(indexed).not.toHaveBeenCalled();
}

onEachDatabase('a large import', (database) => {
  it('leaves the next search nothing to index, and nor does its restore', async () => {
    const [first, second] = [
      await startWithoutUpkeep({ database }),
      await startHoldall({ database }),
    ];
    fillSegmentsWithAHundredPages();

    await importNotes(first);
    await restore(second, asFolder(await exported(first)));

    for (const holdall of [first, second]) {
      expect(holdall.host.search.cached.count).toBe(0);
      expect(await queryDirectly(holdall.place, 'SELECT 1 FROM index_segments')).toHaveLength(3);
      await expectNothingToIndex(holdall);
    }
  });
});

it('a large import through a server goes into the index that it keeps', async () => {
  const holdall = await startWithoutUpkeep();
  await (await connect(holdall)).find('nothing yet');

  await importNotes(holdall);

  await expectNothingToIndex(holdall);
});

it('a server that has fallen behind an import takes over what that has indexed', async () => {
  const server = await startWithoutUpkeep();
  const { host } = await startHoldall({ place: server.place });
  const { find } = await connect(server);
  await find('nothing yet');
  await storePages(
    server,
    numbered(1000, (n) => ({ path: `n${n}` })),
  );
  fillSegmentsWithAHundredPages();
  const indexed = vi.spyOn(SegmentBuilder.prototype, 'add');
  indexed.mockImplementationOnce(async function (change) {
    const importer = await ownerOf(host, host.firstContextId);
    await host.runner.glance(importer, (call) => host.search.indexAdded(call, 1000));
    indexed.mockClear();
    await this.add(change);
  });

  await server.host.search.drain();

  expect(indexed.mock.calls.length).toBeLessThan(500);
  expect(await find('n999')).toContain('n999');
});

it('a large import is complete although its index cannot be stored', async () => {
  const holdall = await startWithoutUpkeep({ settings: { HOLDALL_LOG: 'silent' } });
  const save = vi.spyOn(IndexSegments.prototype, 'save').mockRejectedValueOnce(new Error('full'));

  expect(await importNotes(holdall)).toMatchObject({ status: 'complete' });

  expect(save).toHaveBeenCalledOnce();
  expect(await (await connect(holdall)).find('n99')).not.toEqual([]);
});
