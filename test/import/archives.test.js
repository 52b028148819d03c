import { readFileSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { readPage } from '../../src/memory/read-page.ts';
import { restorePage } from '../../src/memory/restore-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { MAX_PAGE_BYTES } from '../../src/pcp/limits.ts';
import { DAY } from '../../src/pcp/time.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { createErasure } from '../../src/portability/erasure/operations.ts';
import { exportForLeaverTo } from '../../src/portability/export/direct.ts';
import { openSource } from '../../src/portability/source/open-source.ts';
import { bearer, scriptAt } from '../api/client.js';
import { asFolder, foreignArchive, page as pageFile } from '../restore/archives.js';
import { startHoldall } from '../support/holdall.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { onEachDatabase } from '../support/places.js';
import { recoverableText } from '../support/recovery.js';
import { addContext } from '../support/team.js';
import { importerFor, zipOf } from './samples.js';

const CANARY = 'zqxjkvw';

async function start(database) {
  const holdall = await startHoldall({ database });
  const write = (path, body, keys) =>
    holdall.asOwner(writePage, { path, body, frontmatter: { title: 'T', ...keys } });
  return { holdall, write, ...importerFor(holdall.asOwner) };
}

it("keeps an archive's bytes, dates and originals, and maps its buckets and authors", async () => {
  const { holdall, write, files, page, archive } = await start();
  await holdall.asOwner(createBucket, { name: 'work' });
  const keys = { partition: 'work', expires: '2999-01-01T00:00:00Z', x_shelf: { row: 4 } };
  await write('plan', 'Draft', keys);
  await write('plan', 'Final  \n\n', keys);
  await files({ 'lease.txt': 'Rent is due\r\n' });
  const before = await page('plan');
  const path = await archive();

  const team = await addContext(holdall);
  await team.add('human:kim', 'editor');
  await team.asOwner(createBucket, { name: 'shared' });
  const target = importerFor(team.asOwner);
  const options = {
    approve_all: true,
    partition_map: { work: 'shared' },
    principal_map: { 'human:owner': 'human:kim' },
  };
  const report = await target.from(path, options);
  expect(report).toMatchObject({ status: 'complete', format: 'pcp' });
  expect(report.counts).toEqual({ created: 2 });
  expect((await target.from(path, options)).counts).toEqual({ skipped_duplicate: 2 });

  const { id, updated, source, recorded_at } = before.frontmatter;
  expect(await team.asOwner(readPage, { path: 'plan' })).toMatchObject({
    body: before.body,
    frontmatter: {
      ...keys,
      updated,
      partition: 'shared',
      source: { origin: 'import', principal: 'human:kim' },
      x_import: { format: 'pcp', id, source, recorded_at, partition: 'work' },
    },
  });
  expect(String(await target.original('documents/lease.txt'))).toBe('Rent is due\r\n');
});

it('keeps null under an x_ key through an import, a replacement and a revert', async () => {
  const { holdall, from, page } = await start();
  const saying = (body) => asFolder(foreignArchive({ 'memory/a.md': pageFile(body, 'x_due:\n') }));
  const expectKept = async (body) =>
    expect(await page('a')).toMatchObject({ body, frontmatter: { x_due: null } });

  await from(saying('First'));
  await expectKept('First');
  await from(saying('Second'), { on_conflict: 'replace' });
  await expectKept('Second');
  await holdall.asOwner(restorePage, { path: 'a', version: 1 });
  await expectKept('First');
});

it('writes nothing of an archive that fails a check, nor takes it for a folder of notes', async () => {
  const { write, archive } = await start();
  await write('a', 'Sound');
  await write('z', 'Sound');
  const path = await archive();
  const source = await openSource(path);
  const files = {};
  for (const file of source.files) {
    files[file.name] = await buffer(file.open());
  }
  await source.close();

  const target = await start();
  const { 'manifest.json': _, ...withoutManifest } = files;
  const changed = {
    ...files,
    'memory/z.md': String(files['memory/z.md']).replace('Sound', 'Round'),
  };
  await expect(target.files(changed)).rejects.toThrow(/memory\/z\.md.*hash/);
  await expect(target.files(withoutManifest)).rejects.toThrow(/no manifest\.json/);
  await expect(target.files({ ...files, 'memory/extra.md': 'x' })).rejects.toThrow(/extra\.md/);
  writeFileSync(path, readFileSync(path).subarray(0, -30));
  await expect(target.from(path)).rejects.toThrow(/damaged|cut short/);
  expect(await target.paths()).toEqual([]);

  writeFileSync(path, await zipOf(files));
  expect((await target.from(path)).counts).toEqual({ created: 2 });
});

onEachDatabase('importing after an erasure', (database) => {
  it('brings nothing erased back from an older archive, in any mode', async () => {
    const { holdall, write, files, from, archive, paths } = await start(database);
    const documents = { 'letter.txt': `From ${CANARY}`, 'saved.html': `<!-- ${CANARY} -->Plain` };
    await write('kept', 'Harmless');
    await write('edited', `About ${CANARY}`);
    await write('cleaned', `Once ${CANARY}`);
    await files(documents);
    const older = await archive();
    await write('edited', `More about ${CANARY}`);
    await write('cleaned', 'Now harmless');
    await holdall.asOwner(createErasure, { subject: CANARY });

    for (const on_conflict of ['skip', 'rename', 'replace']) {
      expect((await from(older, { on_conflict })).counts.skipped_erased).toBe(4);
      expect((await files(documents, { on_conflict })).counts).toEqual({ skipped_erased: 2 });
    }
    expect(await paths()).toEqual(['cleaned', 'documents/saved.html', 'kept', 'kept-imported-1']);
    expect(await recoverableText(holdall.place)).not.toContain(CANARY);
  });
});

it('gives a leaver the original of a document that came in an archive', async () => {
  const source = await start();
  await source.files({ 'lease.txt': 'Rent' });
  const { holdall, from } = await start();
  await from(await source.archive());

  const names = [];
  async function files(entries) {
    for await (const { path } of entries) {
      names.push(path);
    }
  }
  await holdall.asOwner(exportForLeaverTo({ files }), { id: 'human:owner' });
  expect(names.filter((name) => name.includes('/originals/'))).toHaveLength(1);
});

it('erases the original with any part of a long document that came in an archive', async () => {
  const source = await start();
  await source.files({ 'long.txt': `${'word '.repeat(MAX_PAGE_BYTES / 5)}\n\n${CANARY}` });
  const { holdall, from, original } = await start();
  await from(await source.archive());
  expect(String(await original('documents/long.txt'))).toContain(CANARY);

  await holdall.asOwner(createErasure, { paths: ['documents/long.txt/part-2'] });
  expect(await recoverableText(holdall.place)).not.toContain(CANARY);
});

it('warns of another controller and of more readers, and reports what it cannot take', async () => {
  const { holdall, paths } = await start();
  const extension = { id: 'org.example.tasks', path: 'extensions/org.example.tasks/', items: 1 };
  const files = foreignArchive({ [`${extension.path}1.json`]: '{}' }, (manifest) => {
    manifest.context.encryption = { key_custody: 'device', readable_by: ['principals'] };
    manifest.extensions = [extension];
  });
  const { token } = await scriptAt(holdall);
  async function upload(given, query = '') {
    const headers = { ...bearer(token), 'content-type': 'application/octet-stream' };
    const url = `${holdall.origin}/api/contexts/me/imports?name=a.zip${query}`;
    return (await fetch(url, { method: 'POST', headers, body: await zipOf(given) })).json();
  }

  const rejected = await upload({ ...files, 'memory/a.md': 'Altered' });
  expect(rejected.report).toMatchObject({ mode: 'import', status: 'rejected' });
  expectValidPcp('export.manifest.schema.json#/$defs/import_report', rejected.report);
  expect((await upload(files)).error.message).toMatch(/human:noor controls.*runs this host/);
  expect(await paths()).toEqual([]);
  const { report } = await upload(files, '&accept_warnings=true');
  expect(report.counts).toEqual({ created: 1, extensions_not_imported: 1 });
});

it('B24: an archive imported twice keeps dates, expiry and keys, and changes nothing more', async () => {
  const source = await start();
  source.holdall.clock.advance(-365 * DAY);
  const keys = { expires: '2999-01-01T00:00:00Z', x_shelf: 'B4' };
  await source.write('plan', 'Draft', keys);
  await source.write('plan', 'Final', keys);
  const { updated } = (await source.page('plan')).frontmatter;
  const path = await source.archive();

  const { from, page } = await start();
  await from(path);
  const imported = await page('plan');
  expect(imported).toMatchObject({ body: 'Final', frontmatter: { ...keys, updated } });
  expect((await from(path)).counts).toEqual({ skipped_duplicate: 1 });
  expect(await page('plan')).toEqual(imported);
});
