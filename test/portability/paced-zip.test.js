import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { manifestText } from '../../src/portability/export/manifest-text.ts';
import { PacedZip } from '../../src/portability/export/paced-zip.ts';
import { pack } from '../../src/portability/export/pack.ts';

const DATE = new Date('2026-03-01T00:00:00Z');
const FILES = Array.from({ length: 2000 }, (_, index) => ({
  path: `memory/${index}-é.md`,
  content: Buffer.from(index % 100 === 0 ? 'Tea' : ''),
}));

async function zipped(options, finish) {
  const zip = new PacedZip(options);
  const bytes = buffer(zip);
  for (const { path, content } of FILES.slice(0, 250)) {
    await promisify(zip.entry).call(zip, content, { name: path, date: DATE });
  }
  await finish(zip);
  return bytes;
}

it.for([{}, { forceZip64: true }])('ends a zip as its library does, with %j', async (options) => {
  const paced = await zipped(options, (zip) => zip.finishInSteps());

  expect(paced.equals(await zipped(options, (zip) => zip.finalize()))).toBe(true);
});

it("lets other work run while it writes a zip's list of entries", async () => {
  let turns = 0;
  let isDone = false;
  async function countTurns() {
    for (; !isDone; turns++) {
      await nextTurn();
    }
  }
  async function* files() {
    yield* FILES;
    countTurns();
  }

  await buffer(pack(files(), 'zip', DATE));
  isDone = true;

  expect(turns).toBeGreaterThan(10);
});

it.for([1, 1000, 2000])(
  'spells a manifest of %i files in pieces as it would whole',
  async (count) => {
    const files = FILES.slice(0, count).map(({ path }) => ({ path, bytes: 0 }));
    const manifest = { note: '\n  "files": []', inner: { files: [] }, files, omitted: [] };

    const text = String(Buffer.concat(await manifestText(manifest)));

    expect(text).toBe(`${JSON.stringify(manifest, null, 2)}\n`);
  },
);
