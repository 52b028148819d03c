// With HOLDALL_TEST_LONG set, archives are read at their full size, which takes minutes.
import { createHash } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openSource } from '../../src/portability/source/open-source.ts';
import { docxOf, folderWith } from '../import/samples.js';
import { asFolder, foreignArchive } from '../restore/archives.js';
import { runCommand } from '../support/command.js';
import { emptyPlace, tempFolder } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { capped, expectPeakBelow } from './capped.js';
import { writeEmptyEntries } from './empty-entries.js';

const DOCUMENT = 100_000_000;
const ARCHIVE = 20 * 2 ** 30;
const ENTRIES = 2_000_000;

const isLong = Boolean(process.env.HOLDALL_TEST_LONG);
const LONG = { timeout: 30 * 60_000 };

/** They are made of sparse files, which take no room on Linux. */
const itWithHugeFiles = it.skipIf(process.platform !== 'linux');

async function docxOfSize(bytes) {
  const frame = await docxOf('Boiler service', Buffer.alloc(0));
  return docxOf('Boiler service', Buffer.alloc(bytes - frame.length));
}

/** A PCP archive of exactly `total` bytes, nearly all of them zeros in one file. */
function archiveOfSize(total, hashOfZeros = () => '0'.repeat(64)) {
  const path = 'extensions/example.zeros/zeros.bin';
  const withZeros = (bytes, sha256) =>
    foreignArchive({ [path]: '' }, (manifest) => {
      manifest.extensions = [{ id: 'example.zeros', path: 'extensions/example.zeros/', items: 1 }];
      Object.assign(manifest.files.at(-1), { bytes, sha256 });
    });
  const bytes = total - Object.values(withZeros(total, '0'.repeat(64))).join('').length;
  const folder = asFolder(withZeros(bytes, hashOfZeros(bytes)));
  truncateSync(join(folder, path), bytes);
  return folder;
}

function sha256OfZeros(bytes) {
  const hash = createHash('sha256');
  const zeros = Buffer.alloc(2 ** 20);
  for (let left = bytes; left > 0; left -= zeros.length) {
    hash.update(zeros.subarray(0, left));
  }
  return hash.digest('hex');
}

it('imports a document of 100 MB, and reports one that is a byte longer', async () => {
  const place = await emptyPlace();
  const document = await docxOfSize(DOCUMENT);
  const folder = folderWith({ 'at.docx': document, 'past.docx': document });
  truncateSync(join(folder, 'past.docx'), DOCUMENT + 1);
  expect(document.length).toBe(DOCUMENT);

  const outcome = await runCommand(capped(place, 256), ['import', folder, '--json']);

  expect(outcome.stdout).toMatch(/past\.docx[^}]*is over 100 MB/);
  expectPeakBelow(900, outcome);
  expect(await queryDirectly(place, 'SELECT key FROM pages')).toHaveLength(1);
  expect(await queryDirectly(place, 'SELECT kind FROM files')).toEqual([{ kind: 'original' }]);
});

itWithHugeFiles('streams an archive that is larger than its memory', LONG, async () => {
  const folder = archiveOfSize(isLong ? ARCHIVE : 400 * 2 ** 20, sha256OfZeros);

  const outcome = await runCommand(capped(await emptyPlace()), ['verify', folder]);

  expect(outcome.stdout, outcome.stderr).toMatch(/^Valid/);
  expectPeakBelow(300, outcome);
});

itWithHugeFiles('opens an archive of 20 GB, and refuses one that is a byte longer', async () => {
  const place = await emptyPlace();
  const { files } = await openSource(archiveOfSize(ARCHIVE));
  expect(files.reduce((sum, { bytes }) => sum + bytes, 0)).toBe(ARCHIVE);

  const outcome = await runCommand(capped(place), ['import', archiveOfSize(ARCHIVE + 1)]);

  expect([outcome.code, outcome.stderr]).toEqual([1, expect.stringContaining('more than 20 GB')]);
  expectPeakBelow(300, outcome);
  expect(await queryDirectly(place, 'SELECT key FROM pages')).toEqual([]);
});

it('refuses a zip of more than 2 million entries before it reads one', async () => {
  const zip = join(tempFolder(), 'many.zip');
  writeEmptyEntries(zip, 2);
  const source = await openSource(zip);
  await source.close();
  expect(source.files).toHaveLength(2);
  writeEmptyEntries(zip, 2, ENTRIES);
  await expect(openSource(zip)).rejects.toThrow(/damaged or cut short/);

  writeEmptyEntries(zip, 2, ENTRIES + 1);
  const outcome = await runCommand(capped(await emptyPlace()), ['verify', zip]);

  expect([outcome.code, outcome.stderr]).toEqual([1, expect.stringContaining('2 million entries')]);
});

it('lists a zip of more entries than the plain format can count', LONG, async () => {
  const zip = join(tempFolder(), 'many.zip');
  writeEmptyEntries(zip, isLong ? ENTRIES : 70_000);

  const outcome = await runCommand(capped(await emptyPlace(), isLong ? 2048 : 256), [
    'verify',
    zip,
  ]);

  expect(outcome.stderr).toContain('has no manifest.json');
  expectPeakBelow(isLong ? 2600 : 400, outcome);
});
