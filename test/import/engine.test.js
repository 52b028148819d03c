import { expect, it } from 'vitest';
import { Cancelled } from '../../src/access/progress.ts';
import { listProposals } from '../../src/memory/review/list-proposals.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { removeBucket } from '../../src/people/buckets/manage.ts';
import { removeMember } from '../../src/people/members.ts';
import { importPages } from '../../src/portability/import/import-pages.ts';
import { Tally } from '../../src/portability/import/tally.ts';
import { searchMemory } from '../../src/search/find-pages.ts';
import { CUSTODY, ownerOf } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { importerFor } from './samples.js';

/** Contents of 100 pages, which run `midway` when half of them have been read. */
function contentsThat(midway) {
  async function* pages() {
    for (let n = 0; n < 100; n++) {
      await (n === 50 && midway());
      const sha256 = String(n).padStart(64, '0');
      yield {
        format: 'text',
        source: `${n}`,
        path: `n${n}`,
        frontmatter: {},
        body: 'Text',
        sha256,
      };
    }
  }
  return () => ({ formats: ['text'], notes: [], pages });
}

async function start(database) {
  const holdall = await startHoldall({ database });
  const count = async (table) =>
    (await queryDirectly(holdall.place, `SELECT 1 FROM ${table}`)).length;
  return { holdall, count, ...importerFor(holdall.asOwner) };
}

onEachDatabase('the importer', (database) => {
  it('holds up no search with pages that nobody has been told of', async () => {
    const { holdall } = await start(database);
    const beside = await startHoldall({ place: holdall.place });
    const search = (query) => beside.asOwner(searchMemory, { query, limit: 100 });
    const found = async (query) => (await search(query)).results.length;
    await search('text');

    const midway = [];
    const contents = contentsThat(async () => {
      midway.push(await found('text'));
      await holdall.asOwner(writePage, { path: 'tea', body: 'Oolong' });
      midway.push(await found('oolong'), await found('text'));
    });
    await holdall.asOwner(importPages, { contents });
    // Under user custody each search loads the index anew, and so has them all.
    expect(midway).toEqual([CUSTODY === 'host' ? 0 : 40, 1, 40]);
    expect(await found('text')).toBe(100);
  });

  it('foretells an import in a dry run, and changes nothing the second time', async () => {
    const { holdall, files, count } = await start(database);
    const given = {
      'tea.md': 'Oolong is best',
      'letter.txt': 'Dear neighbour',
      'photo.md': Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2, 3]),
      'old.md': '---\nexpires: 2001-01-01\n---\nGone',
    };
    const preview = await files(given, { dry_run: true });
    expect(preview).toMatchObject({ status: 'partial', dry_run: true });
    expect(preview.counts).toEqual({ created: 2, invalid: 1, skipped_expired: 1 });
    expect([await count('pages'), await count('files')]).toEqual([0, 0]);

    expect((await files(given)).items).toEqual(preview.items);
    const again = await files(given, { on_conflict: 'rename' });
    expect(again.counts).toEqual({ skipped_duplicate: 2, invalid: 1, skipped_expired: 1 });
    expect([await count('pages'), await count('files')]).toEqual([2, 1]);

    const client = await holdall.connect();
    const { results } = await client.call('memory_search', { query: 'oolong' });
    expect(results.map(({ path }) => path)).toEqual(['tea']);
  });

  it('proposes pages and revisions in a team, and keeps members to their rights', async () => {
    const { holdall } = await start(database);
    const team = await addContext(holdall);
    await team.add('human:kim', 'contributor');
    await team.asOwner(createBucket, { name: 'board' });
    const owner = importerFor(team.asOwner);
    const kim = importerFor((...call) => team.as('human:kim', ...call));
    await owner.files({ 'a.md': 'Agreed' }, { approve_all: true });
    await owner.files(
      { 'plan.txt': 'Secret', 'b.md': 'Secret' },
      { approve_all: true, partition: 'board' },
    );

    const given = { 'a.md': 'Changed', 'b.md': 'Mine', 'c.md': 'New' };
    expect((await kim.files(given)).counts).toEqual({
      revised: 1,
      skipped_conflict: 1,
      created: 1,
    });
    expect((await kim.files(given)).counts).toEqual({ skipped_duplicate: 2, skipped_conflict: 1 });
    expect((await owner.page('a')).body).toBe('Agreed');
    expect((await team.asOwner(listProposals)).items).toHaveLength(2);
    await expect(kim.original('documents/plan.txt')).rejects.toMatchObject({ code: 'not_found' });

    for (const options of [
      { partition: 'board' },
      { partition_map: { other: 'nowhere' } },
      { on_conflict: 'replace' },
      { approve_all: true },
      { principal_map: { 'human:a': 'human:kim' } },
    ]) {
      await expect(kim.files({ 'd.md': 'No' }, options)).rejects.toMatchObject({
        code: 'forbidden',
      });
    }
    expect((await team.asOwner(listProposals)).items).toHaveLength(2);
  });
});

it('skips, renames or replaces where a path is taken, each only once', async () => {
  const { files, page, paths } = await start();
  await files({ 'a.md': 'First' });
  const outcome = async (text, on_conflict) =>
    (await files({ 'a.md': text }, { on_conflict })).items[0].outcome;

  expect(await outcome('Second')).toBe('skipped_conflict');
  expect(await outcome('Second', 'rename')).toBe('renamed');
  expect(await outcome('Second', 'rename')).toBe('skipped_duplicate');
  expect((await page('a')).body).toBe('First');
  expect((await page('a-imported-1')).frontmatter.x_import.path).toBe('a');

  const older = '---\nupdated: 2020-01-01\n---\nThird';
  expect(await outcome(older, 'replace')).toBe('replaced');
  expect(await outcome(older, 'replace')).toBe('skipped_duplicate');
  expect((await page('a')).body).toBe('Third');
  expect(await paths()).toEqual(['a', 'a-imported-1']);
  await expect(outcome('Fourth', 'revise')).rejects.toThrow(/does not use review/);
});

it('keeps what it had when it is interrupted, and goes on from there', async () => {
  const { holdall, count } = await start();
  const { runner, firstContextId } = holdall.host;
  const caller = await ownerOf(holdall.host, firstContextId);
  const stop = new AbortController();
  const said = [];
  const oversight = { signal: stop.signal, progress: (message) => said.push(message) };
  const contents = contentsThat(() => stop.abort());

  await expect(runner.run(caller, importPages, { contents }, oversight)).rejects.toThrow(Cancelled);
  expect(said).toEqual(['40 pages read']);
  const { counts } = await holdall.asOwner(importPages, { contents });
  expect(counts).toEqual({ skipped_duplicate: 40, created: 60 });
  expect(await count('pages')).toBe(100);
});

it('stops when its member or its bucket is removed meanwhile', async () => {
  const { holdall, count } = await start();
  const team = await addContext(holdall);
  await team.add('human:kim', 'editor');
  const leaving = contentsThat(() => team.asOwner(removeMember, { id: 'human:kim' }));
  await expect(team.as('human:kim', importPages, { contents: leaving })).rejects.toThrow(
    // Under user custody a removal also changes the keys.
    CUSTODY === 'user' ? /new keys/ : /access ended/,
  );
  expect(await count('pages')).toBe(40);

  await team.asOwner(createBucket, { name: 'brief' });
  const contents = contentsThat(() => team.asOwner(removeBucket, { name: 'brief' }));
  await expect(team.asOwner(importPages, { contents, partition: 'brief' })).rejects.toThrow(
    /was removed/,
  );
  expect(await count('pages')).toBe(40);
});

it('never makes a sensitive page plain, and hides one that holds a credential', async () => {
  const holdall = await startHoldall();
  const { files } = importerFor(holdall.asOwner);
  const frontmatter = { title: 'A', sensitivity: 'sensitive' };
  await holdall.asOwner(writePage, { path: 'a', body: 'Private', frontmatter });
  const given = {
    'a.md': 'Replaced',
    'b.md': '---\nsensitivity: very\n---\nPrivate',
    'c.md': `Use ghp_${'a1B2'.repeat(9)} to deploy`,
    'd.md': 'Plain',
  };
  expect((await files(given, { on_conflict: 'replace' })).counts).toEqual({
    replaced: 1,
    created: 3,
  });
  const { pages } = await (await holdall.connect()).call('memory_list', {});
  expect(pages.map(({ path }) => path)).toEqual(['d']);
});

it("does not let a file name a page's editors", async () => {
  const { files, page } = importerFor((await startHoldall()).asOwner);
  await files({ 'a.md': '---\nx_edited_by: [{principal: "human:ann", client: cli}]\n---\nText' });
  const { x_edited_by, x_import } = (await page('a')).frontmatter;
  expect([x_edited_by, x_import.fields.x_edited_by[0].principal]).toEqual([undefined, 'human:ann']);
});

it('takes importing nothing for a failure, and keeps a fault in a long report', async () => {
  const { files } = importerFor((await startHoldall()).asOwner);
  await expect(files({ 'photo.jpg': 'x' })).rejects.toThrow(/nothing to import.*photo\.jpg/);
  await expect(files({})).rejects.toThrow(/no files/);
  expect(await files({ 'empty.txt': ' ' })).toMatchObject({
    status: 'rejected',
    rejected_reason: 'nothing was imported: empty.txt has no text',
  });

  const tally = new Tally();
  for (let n = 0; n <= 1000; n++) {
    tally.add({ source: `${n}`, outcome: 'created' });
  }
  tally.add({ source: 'z.txt', outcome: 'invalid' });
  expect(tally.counts).toEqual({ created: 1001, invalid: 1 });
  expect([tally.items.length, tally.items.at(-1).source]).toEqual([1001, 'z.txt']);
});
