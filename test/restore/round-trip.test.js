import { describe, expect, it } from 'vitest';
import { readPage } from '../../src/memory/read-page.ts';
import { listProposals } from '../../src/memory/review/list-proposals.ts';
import { parseFileKeys } from '../../src/portability/archive/file-keys.ts';
import { startHoldall } from '../support/holdall.js';
import { pcpExampleArchive, postgresUrl } from '../support/parts.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';
import {
  asFile,
  asFolder,
  exported,
  foreignArchive,
  readFolder,
  restore,
  tarOf,
  withArchive,
  zipOf,
} from './archives.js';
import { fillAtRandom } from './random-context.js';

const linesOf = (files) => String(files['audit/log.jsonl']).trim().split('\n');
const manifestOf = (files) => JSON.parse(files['manifest.json']);

const revisionsOf = (files) => new Set(manifestOf(files).memory.revisions);

/** PCP §8.8. Latin-1 compares bytes, and still gives a diff that can be read. */
function expectSameContext(after, before) {
  const compared = (files) =>
    Object.fromEntries(
      Object.entries(files)
        .filter(([name]) => !['manifest.json', 'audit/log.jsonl'].includes(name))
        .map(([name, bytes]) => [name, Buffer.from(bytes).toString('latin1')]),
    );
  expect(compared(after)).toEqual(compared(before));
}

function expectLogToGoOn(after, before) {
  const earlier = linesOf(before);
  expect(linesOf(after).slice(0, earlier.length)).toEqual(earlier);
  const added = linesOf(after)
    .slice(earlier.length)
    .map((line) => JSON.parse(line));
  expect(added.map(({ action }) => action)).toEqual([
    'import.begin',
    'import.restore',
    'export.begin',
  ]);
}

describe.for([
  [1, { kind: 'personal' }],
  [2, { kind: 'team', organization: 'Acme' }],
  [3, { kind: 'work', organization: 'Acme' }],
])('a random context, seed %i', ([seed, terms]) => {
  it('is byte-identical after going from SQLite to PostgreSQL and back', async () => {
    const origin = await addContext(await startHoldall(), terms);
    await fillAtRandom(origin, terms.kind, seed);
    const first = await exported(origin);
    for (const folder of [
      'history',
      'revisions',
      'profile',
      'erasures',
      'extensions/holdall.files/originals',
    ]) {
      expect(
        Object.keys(first).some((name) => name.startsWith(`${folder}/`)),
        folder,
      ).toBe(true);
    }

    const middle = await startHoldall({ database: postgresUrl ? 'postgres' : 'sqlite' });
    await restore(middle, asFile(await zipOf(first)));
    const second = await exported(middle);
    expectSameContext(second, first);
    expectLogToGoOn(second, first);

    const last = await startHoldall();
    await restore(last, asFile(await tarOf(second)));
    const third = await exported(last);
    expectSameContext(third, first);
    expectLogToGoOn(third, second);
    expect(revisionsOf(third)).toEqual(revisionsOf(first));
    expectValidPcp('export.manifest.schema.json', manifestOf(third));

    const waiting = async (at) =>
      (await at.asOwner(listProposals, { limit: 100 })).items.map(({ path }) => path).sort();
    expect(await waiting(last)).toEqual(await waiting(origin));
  });
});

onEachDatabase("another server's archive", (database) => {
  // The test key that PCP publishes with its example.
  const fileKeys = parseFileKeys(
    '8c8f2ae8752a997bbdcf2abd6509ab1993acb7a8bd4f0534e142630cbb0543f5',
  );

  it.skipIf(!pcpExampleArchive)("exports PCP's example again as it was", async () => {
    const holdall = await startHoldall({ database });
    await expect(restore(holdall, pcpExampleArchive)).rejects.toThrow(
      /give the key "example-user-key-1"/,
    );
    const report = await restore(holdall, pcpExampleArchive, { keys: { fileKeys } });
    expectValidPcp('export.manifest.schema.json#/$defs/import_report', report);
    expect(report.counts).toEqual({ created: 4 });

    const plain = await withArchive(pcpExampleArchive, { fileKeys }, async ({ files }) =>
      Object.fromEntries(
        await Promise.all(files.map(async (file) => [file.name, await file.read()])),
      ),
    );
    const again = await exported(holdall);
    const health = 'profile/pcp.health.json';
    expect(JSON.parse(again[health])).toEqual(JSON.parse(plain[health]));
    expectSameContext(again, { ...plain, [health]: again[health] });
    expectLogToGoOn(again, readFolder(pcpExampleArchive));
    await withArchive(asFolder(again), {}, () => {});
  });

  it('keeps extension data and profiles that Holdall does not know', async () => {
    const extension = { id: 'org.example.tasks', path: 'extensions/org.example.tasks/', items: 1 };
    const pets = {
      namespace: 'org.example.pets',
      path: 'profile/org.example.pets.json',
      schema: 'https://example.org/pets',
    };
    const unknown = {
      [`${extension.path}deep/1.bin`]: Buffer.from([0, 255, 13, 10]),
      [`${extension.path}empty`]: '',
      [pets.path]: '{"chip":  12345678901234567890}',
    };
    const files = foreignArchive(unknown, (manifest) => {
      manifest.extensions = [extension];
      manifest.profile.extensions = [pets];
    });
    const holdall = await startHoldall({ database });
    expect((await restore(holdall, asFolder(files))).counts).toEqual({
      created: 1,
      extensions_kept: 1,
    });
    const again = await exported(holdall);
    expectSameContext(again, files);
    expect(manifestOf(again)).toMatchObject({
      extensions: [extension],
      profile: { extensions: [pets] },
    });
  });
});

it('names who wrote a restored version, wherever that is certain', async () => {
  const origin = await startHoldall();
  const ana = await origin.connect(undefined, { name: 'ana' });
  const ben = await origin.connect(undefined, { name: 'ben' });
  await ana.call('memory_write', { path: 'tea', body: 'Black.' });
  for (const [at, [client, mode]] of [
    [ben, 'append'],
    [ana, 'append'],
    [ana, 'replace'],
    [ben, 'append'],
  ].entries()) {
    await client.call('memory_write', { path: 'tea', body: `Cup ${at}.`, mode });
  }
  const target = await startHoldall();
  await restore(target, asFile(await zipOf(await exported(origin))));

  const { versions } = await target.asOwner(readPage, { path: 'tea', history: true });
  expect(versions.map(({ client }) => client)).toEqual(['ana', 'ben', undefined, 'ana']);
});
