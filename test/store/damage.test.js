import { expect, it } from 'vitest';
import { listConnections } from '../../src/connections/list.ts';
import { beginRotation, finishRotation } from '../../src/custody/rotate.ts';
import { checkIntegrity } from '../../src/integrity/check.ts';
import { repairDamage } from '../../src/integrity/repair.ts';
import { deletePage, listDeletedPages } from '../../src/memory/delete-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { toUtc } from '../../src/pcp/time.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { readOriginal } from '../../src/portability/import/original.ts';
import { bearer, scriptAt } from '../api/client.js';
import { archiveAt, exportedBy } from '../portability/archives.js';
import { pathsOf, storePages } from '../search/search-support.js';
import { CANARY, fill, note } from '../support/every-table.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';

const JUNK = `'${'junk'.repeat(20)}'`;

/** The smallest of a column in the first context, as SQL. */
const first = (table, column) =>
  `${column} = (SELECT min(${column}) FROM ${table} WHERE context_id = ${OWN})`;
const OWN = "(SELECT id FROM contexts WHERE handle = 'me')";

const tally = (findings) => findings.map(({ table, fault }) => `${table} ${fault}`).sort();

onEachDatabase('damaged rows', (database) => {
  async function start() {
    const holdall = await startHoldall({ database, settings: { HOLDALL_LOG: 'silent' } });
    const owner = await holdall.connect([...EVERY_SCOPE, 'erase:write']);
    const write = async (path, body, frontmatter) =>
      (
        await holdall.asOwner(writePage, {
          path,
          body,
          frontmatter: { title: 'Note', ...frontmatter },
        })
      ).id;
    const sql = (text) => queryDirectly(holdall.place, text);
    const check = async () => (await holdall.asOwner(checkIntegrity)).findings;
    return { ...holdall, owner, write, sql, check };
  }

  it('of every kind are reported, cost nothing else, and can be got rid of', async () => {
    const holdall = await start();
    const { owner, write, sql, check } = holdall;
    const other = await addContext(holdall);
    await other.asOwner(writePage, note('theirs', 'Foreign'));
    await fill(holdall);
    await write('edited', 'Oak');
    const edited = await write('edited', 'Elm');
    const [swapped, emptied, binned] = [
      await write('a', 'Ash'),
      await write('b', 'Fir'),
      await write('c', 'Yew'),
    ];
    await write('doomed', 'Quince');
    await holdall.asOwner(deletePage, { id: binned });
    expect(await check()).toEqual([]);

    const faults = [
      ['pages', `sealed = ${JUNK}`, `id IN ('${edited}', '${binned}')`],
      ['pages', `sealed = (SELECT sealed FROM pages WHERE id = '${emptied}')`, `id = '${swapped}'`],
      ['pages', 'sealed = NULL', `id = '${emptied}'`],
      // The same key and version, so only the context tells them apart.
      [
        'page_versions',
        `sealed = (SELECT sealed FROM pages WHERE context_id = '${other.id}')`,
        'page_key = 1',
      ],
      ['proposals', `sealed = ${JUNK}`],
      ['partitions', `sealed = ${JUNK}`, "name = 'work'"],
      ['profile_documents', `sealed = ${JUNK}`],
      ['profile_extensions', `sealed_schema = ${JUNK}`, "namespace = 'example.pets'"],
      ['profile_changes', `sealed = ${JUNK}`, 'position = 1'],
      ['chat_endpoints', `sealed = ${JUNK}`],
      ['connections', `sealed = ${JUNK}`],
      ['file_chunks', `sealed = ${JUNK}`],
      ['audit_entries', "entry = '{'", first('audit_entries', 'position')],
    ];
    for (const [table, change, where = 'TRUE'] of faults) {
      await sql(`UPDATE ${table} SET ${change} WHERE context_id = ${OWN} AND ${where}`);
    }

    const findings = await check();
    const tables = [...faults.map(([table]) => table), 'pages', 'profile_documents', 'proposals'];
    expect(findings.map(({ table }) => table).sort()).toEqual(tables.sort());
    expect(findings).toContainEqual({ table: 'pages', id: edited, fault: 'unreadable' });
    expect(JSON.stringify(findings)).not.toContain(CANARY);
    expect((await other.asOwner(checkIntegrity)).findings).toEqual([]);

    async function expectTheRestServed() {
      const found = await owner.call('memory_search', { query: 'second elm ash fir foreign' });
      expect(pathsOf(found)).toEqual([`${CANARY}/0`]);
      expect(pathsOf(await owner.call('memory_list', { limit: 100 }))).toContain(`${CANARY}/69`);
      const then = { as_of: toUtc(holdall.clock()), limit: 100 };
      expect(pathsOf(await owner.call('memory_list', then))).toContain(`${CANARY}/69`);
      const brief = await owner.call('context_brief');
      expect([brief.memory.length > 0, brief.notes[0]]).toEqual([
        true,
        expect.stringMatching(/damaged/),
      ]);
      const page = await owner.call('memory_read', { path: `${CANARY}/0`, history: true });
      expect(page.versions).toEqual([]);
      expect((await owner.call('review_list')).items).toEqual([]);
      expect((await holdall.asOwner(listDeletedPages)).pages).toEqual([]);
      expect((await holdall.asOwner(listConnections)).damaged).toEqual(['tasks']);
      const { pages, manifest, log, text } = await exportedBy(holdall);
      expect(pages).toContain(`${CANARY}/69`);
      expect(manifest.omitted.filter(({ reason }) => reason === 'error').length).toBeGreaterThan(6);
      expect([log[0].action, text.includes('Foreign')]).toEqual(['audit.damaged', false]);
    }
    await expectTheRestServed();
    expect((await owner.fail('memory_read', { path: 'edited' })).message).toMatch(/holdall doctor/);

    const erasure = await owner.call('erase_request', { subject: 'Quince', dry_run: false });
    expect(JSON.stringify(erasure)).toContain('residue_found');
    expect((await owner.fail('memory_read', { path: 'doomed' })).code).toBe('not_found');
    await holdall.asOwner(beginRotation);
    await holdall.asOwner(finishRotation);
    await expectTheRestServed();

    const { repairs } = await (await scriptAt(holdall, 'me', holdall, { name: 'mender' })).ok(
      'POST /integrity/repair',
      {},
    );

    const outcomeOf = (id) => repairs.find((repair) => repair.id === id).outcome;
    expect([outcomeOf(edited), outcomeOf(swapped)]).toEqual(['reverted', 'removed']);
    expect(await check()).toEqual([]);
    expect(await holdall.host.store.check.brokenReferences()).toEqual([]);
    expect(pathsOf(await owner.call('memory_search', { query: 'oak' }))).toEqual(['edited']);
    await write('a', 'The path is free again');
    await owner.call('profile_update', { patch: { name: 'Ada' } });
  });

  it('show a page to no more readers when its readable columns are altered', async () => {
    const holdall = await start();
    const { write, sql, check } = holdall;
    await holdall.asOwner(createBucket, { name: 'work' });
    await write('private', 'Secret tea', { sensitivity: 'sensitive' });
    await write('office', 'Secret tea', { partition: 'work' });
    await write('open', 'Secret tea', { sensitivity: 'sensitive' });
    await write('open', 'Plain tea', { sensitivity: 'normal' });
    const proposer = await holdall.connectWith({ needs_review: true, scopes: EVERY_SCOPE });
    const revision = { body: 'Secret tea', frontmatter: { sensitivity: 'sensitive' } };
    await proposer.call('memory_write', { path: 'open', ...revision });
    const [{ partition }] = await sql("SELECT partition FROM pages WHERE partition != 'work'");
    const scopes = ['memory:read', 'export:read'];
    const reader = await holdall.connectWith({ scopes, partitions: [{ name: partition }] });
    for (const table of ['pages', 'page_versions', 'proposals']) {
      await sql(`UPDATE ${table} SET sensitive = 0, partition = '${partition}'`);
    }

    const then = toUtc(holdall.clock());
    const answers = [
      await reader.raw('memory_search', { query: 'tea' }),
      await reader.raw('memory_list', { as_of: then }),
      await reader.raw('context_brief'),
      await reader.raw('review_list'),
      await reader.raw('memory_read', { path: 'open', version: 1 }),
      await reader.raw('memory_read', { path: 'private' }),
      await reader.raw('memory_read', { path: 'office', as_of: then }),
    ];
    const archive = await archiveAt((await reader.call('export_create')).download_url);
    const seen = JSON.stringify(answers) + archive.text;
    expect(seen).toContain('Plain tea');
    expect(seen).not.toMatch(/Secret/);
    expect((await holdall.owner.call('memory_read', { path: 'private' })).body).toBe('Secret tea');

    expect(tally(await check())).toEqual(
      ['page_versions', 'pages', 'pages', 'proposals'].map((table) => `${table} mislabelled`),
    );
    await holdall.asOwner(repairDamage);
    expect(await check()).toEqual([]);
    expect(await sql('SELECT id FROM pages WHERE sensitive = 1')).toHaveLength(1);
  });

  it('send no write to the wrong page when two paths are swapped', async () => {
    const holdall = await start();
    const { owner, write, sql, check } = holdall;
    const ids = [await write('left', 'Left'), await write('right', 'Right')];
    await sql('CREATE TABLE was AS SELECT key, id, path_digest FROM pages');
    await sql('UPDATE pages SET id = NULL, path_digest = NULL');
    await sql(`UPDATE pages SET (id, path_digest) =
      (SELECT id, path_digest FROM was WHERE was.key != pages.key)`);

    const append = { path: 'left', body: 'More', mode: 'append' };
    expect((await owner.fail('memory_write', append)).message).toContain('damaged');
    expect((await owner.fail('memory_read', { id: ids[0] })).message).toContain('damaged');

    await holdall.asOwner(repairDamage);
    expect(await check()).toEqual([]);
    expect((await owner.call('memory_read', { path: 'left' })).body).toBe('Left');
    expect((await owner.call('memory_read', { id: ids[1] })).body).toBe('Right');
  });

  it('lose nothing when the texts of two pages are swapped', async () => {
    const holdall = await start();
    const { owner, write, sql, check } = holdall;
    await write('left', 'Draft');
    await write('left', 'Ash');
    await write('right', 'Elm', { sensitivity: 'sensitive' });
    await sql('CREATE TABLE was AS SELECT key, sealed FROM pages');
    await sql('UPDATE pages SET sealed = (SELECT sealed FROM was WHERE was.key != pages.key)');
    const reader = await holdall.connect(['memory:read']);
    const found = async () => pathsOf(await reader.call('memory_search', { query: 'ash elm' }));
    expect(await found()).toEqual([]);

    const { repairs } = await holdall.asOwner(repairDamage);

    expect(repairs.map(({ outcome }) => outcome)).toEqual(['relabelled', 'relabelled']);
    expect(await check()).toEqual([]);
    expect((await owner.call('memory_read', { path: 'left' })).body).toBe('Ash');
    expect((await owner.call('memory_read', { path: 'right' })).body).toBe('Elm');
    expect(await found()).toEqual(['left']);
  });

  it('give a reverted page no reader back that it had lost', async () => {
    const holdall = await start();
    await holdall.write('visa', 'Early');
    await holdall.write('visa', 'Late', { sensitivity: 'sensitive' });
    await holdall.sql(`UPDATE pages SET sealed = ${JUNK}`);

    await holdall.asOwner(repairDamage);

    expect((await holdall.owner.call('memory_read', { path: 'visa' })).body).toBe('Early');
    const reader = await holdall.connect(['memory:read']);
    expect((await reader.fail('memory_read', { path: 'visa' })).code).toBe('not_found');
  });

  it('cost a page nothing where only its version, its id or its proposal is lost', async () => {
    const holdall = await start();
    const { owner, write, sql, check } = holdall;
    await write('counted', 'One');
    await write('counted', 'Two');
    const counted = await write('counted', 'Three');
    await write('reverted', 'One');
    await write('reverted', 'Two');
    const reverted = await write('reverted', 'Three');
    const nameless = await write('nameless', 'Ash');
    const proposer = await holdall.connectWith({ needs_review: true });
    await proposer.call('memory_write', note('idea', 'Fir'));
    await sql(`UPDATE pages SET version = 1 WHERE id IN ('${counted}', '${reverted}')`);
    await sql(`UPDATE pages SET sealed = ${JUNK} WHERE id = '${reverted}'`);
    await sql(`UPDATE pages SET id = NULL WHERE id = '${nameless}'`);
    await storePages(holdall, [{ path: 'usurper', id: nameless }]);
    await sql(`UPDATE proposals SET sealed = ${JUNK}`);

    await holdall.asOwner(repairDamage);

    expect(await check()).toEqual([]);
    const bodyOf = async (path) => (await owner.call('memory_read', { path })).body;
    const bodies = await Promise.all(['counted', 'reverted', 'nameless'].map(bodyOf));
    expect(bodies).toEqual(['Three', 'Two', 'Ash']);
    await write('reverted', 'It can be edited again');
    expect(pathsOf({ pages: (await proposer.call('review_list')).items })).toEqual(['idea']);
    expect((await owner.fail('memory_read', { path: 'idea' })).code).toBe('not_found');
  });

  it('do not take with them the document that a page was imported from', async () => {
    const holdall = await start();
    const api = await scriptAt(holdall);
    await fetch(`${holdall.origin}/api/contexts/me/imports?name=letter.txt`, {
      method: 'POST',
      headers: { ...bearer(api.token), 'content-type': 'application/octet-stream' },
      body: 'Dear Ada',
    });
    await holdall.sql(`UPDATE pages SET sealed = ${JUNK}`);

    await holdall.asOwner(repairDamage);

    const [path] = pathsOf(await holdall.owner.call('memory_list'));
    expect(await holdall.asOwner(readOriginal, { path })).toMatchObject({ name: 'letter.txt' });
    expect(await holdall.check()).toEqual([]);
  });

  it('are not repaired away where it is their key that is missing', async () => {
    const first = await start();
    await first.write('mine', 'Text');
    await first.stop();
    await first.sql("DELETE FROM context_keys WHERE purpose = 'content'");
    const second = await startHoldall({ place: first.place });

    await expect(second.asOwner(repairDamage)).rejects.toThrow(/keys.*backup/);

    expect(await first.sql('SELECT key FROM pages WHERE sealed IS NOT NULL')).toHaveLength(1);
  });

  it('from a context with newer keys are found, and show nothing of its log', async () => {
    const holdall = await start();
    const other = await addContext(holdall);
    await other.asOwner(beginRotation);
    await other.asOwner(writePage, note('theirs', 'Foreign'));
    await holdall.write('mine', 'Text');
    const theirs = `WHERE context_id = '${other.id}'`;
    await holdall.sql(`UPDATE pages SET sealed = (SELECT sealed FROM pages ${theirs})`);
    await holdall.sql(`UPDATE audit_entries SET entry =
      (SELECT min(entry) FROM audit_entries ${theirs} AND entry LIKE '%key.rotate%')
      WHERE ${first('audit_entries', 'position')}`);

    const { entries } = await holdall.owner.call('audit_list');
    expect(entries.at(-1).action).toBe('audit.damaged');
    expect(tally(await holdall.check())).toEqual(['audit_entries unreadable', 'pages unreadable']);
  });
});
