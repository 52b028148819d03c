import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { DAY, MINUTE } from '../../src/pcp/time.ts';
import { requestErasure } from '../../src/portability/erasure/operations.ts';
import { createExport } from '../../src/portability/export/held/for-controller.ts';
import { bearer, scriptAt } from '../api/client.js';
import { importerFor } from '../import/samples.js';
import { commandAt } from '../support/command.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { onEachDatabase, tempFolder } from '../support/places.js';
import { queryDirectly, storedBytes } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { archiveAt, checkedArchive, sha256 } from './archives.js';

const EXPORTING = ['memory:read', 'export:read'];
const statusAt = async (url) => (await fetch(url)).status;
const archiveFor = async (client) => archiveAt((await client.call('export_create')).download_url);

function write(place, path, body, frontmatter) {
  return place.asOwner(writePage, { path, body, frontmatter: { title: path, ...frontmatter } });
}

onEachDatabase('export_create', (database) => {
  it('gives a full archive at a link that ends, and holds it sealed', async () => {
    const holdall = await startHoldall({ database });
    await write(holdall, 'unusual-path', 'Larch.');
    const { raw } = await holdall.connect([...EVERY_SCOPE, 'export:read']);
    const { content, structuredContent: made } = await raw('export_create');
    const url = made.download_url;
    expectValidPcp('tools.schema.json#/$defs/export_create_output', made);
    expect(content[1]).toMatchObject({ type: 'resource_link', uri: url });

    const bytes = Buffer.from(await (await fetch(url)).arrayBuffer());
    expect(made).toMatchObject({ coverage: 'full', sha256: sha256(bytes), bytes: bytes.length });
    expect((await checkedArchive(bytes)).pages).toEqual(['unusual-path']);
    expect((await storedBytes(holdall.place)).includes('unusual-path')).toBe(false);

    expect(await statusAt(url.slice(0, -1))).toBe(404);
    holdall.clock.advance(15 * MINUTE);
    expect(await statusAt(url)).toBe(404);
    expect(await statusAt(url.replace(/\.1(\d{12})\./, '.2$1.'))).toBe(404);
  });

  it('gives a narrowed grant what it can read, and no word of the rest', async () => {
    const holdall = await startHoldall({ database });
    const { ok } = await scriptAt(holdall);
    await ok('POST /partitions', { name: 'work' });
    await ok('POST /partitions', { name: 'unseen' });
    await ok('PATCH /profile', { name: 'Unseen' });
    await write(holdall, 'plan', 'Unseen draft.', { partition: 'work', sensitivity: 'sensitive' });
    await write(holdall, 'plan', 'Ship.', { partition: 'work', sensitivity: 'normal' });
    await write(holdall, 'unseen-a', 'Unseen.', { partition: 'unseen' });
    await write(holdall, 'unseen-b', 'Unseen.', { partition: 'work', sensitivity: 'sensitive' });

    const partitions = [{ name: 'work' }];
    const narrow = await holdall.connectWith({ scopes: [...EXPORTING, 'audit:read'], partitions });
    const { manifest, pages, text, log } = await archiveFor(narrow);
    expect(pages).toEqual(['plan']);
    expect(text).not.toMatch(/unseen/i);
    expect(manifest.coverage).toBe('partial');
    expect(log.map(({ action }) => action)).toEqual(['export.begin']);

    const mighty = await holdall.connectWith({
      scopes: [...EVERY_SCOPE, 'export:read'],
      partitions,
    });
    expect((await mighty.call('export_create')).coverage).toBe('partial');
    const bare = await archiveFor(await holdall.connect(['export:read']));
    expect(bare).toMatchObject({ pages: [], log: [] });
    expect(bare.text).not.toMatch(/unseen|work/i);
  });

  it('is dropped by an erasure, also while it is being written', async () => {
    const holdall = await startHoldall({ database });
    await write(holdall, 'a', 'Text.');
    await write(holdall, 'b', 'Text.');
    const erase = (path) => holdall.asOwner(requestErasure, { paths: [path], dry_run: false });
    const { download_url } = await (await holdall.connect(EXPORTING)).call('export_create');
    expect((await erase('a')).receipt.counts.exports).toBe(1);
    expect(await statusAt(download_url)).toBe(404);

    const { store } = holdall.host;
    const snapshot = store.snapshot.bind(store);
    store.snapshot = async (binding) => {
      await erase('b');
      return snapshot(binding);
    };
    await expect(holdall.asOwner(createExport)).rejects.toMatchObject({ code: 'conflict' });
    expect(await queryDirectly(holdall.place, 'SELECT 1 FROM file_chunks')).toEqual([]);
  });
});

it('needs its scope, and ends a link when the grant is narrowed or revoked', async () => {
  const holdall = await startHoldall();
  const { ok } = await scriptAt(holdall);
  const client = await holdall.connect([...EXPORTING, 'memory.sensitive:read']);
  const { id } = (await ok('GET /grants')).grants.find(({ kind }) => kind !== 'management');
  const wide = (await client.call('export_create')).download_url;
  await ok(`PATCH /grants/${id}`, { scopes: EXPORTING });
  expect(await statusAt(wide)).toBe(403);

  const narrow = (await client.call('export_create')).download_url;
  expect(await statusAt(narrow)).toBe(200);
  await ok(`DELETE /grants/${id}`);
  expect(await statusAt(narrow)).toBe(404);

  const { tools } = await (await holdall.connect()).client.listTools();
  expect(tools.map(({ name }) => name)).not.toContain('export_create');
});

it('holds the last three exports for a day, for the controller to fetch or delete', async () => {
  const holdall = await startHoldall();
  const { ok, status, token } = await scriptAt(holdall);
  const made = [];
  while (made.length < 4) {
    made.unshift(await ok('POST /exports', {}));
  }
  expect((await ok('GET /exports')).exports).toEqual(made.slice(0, 3));

  const [{ id, name }, other] = made;
  const url = `${holdall.origin}/api/contexts/me/exports/${id}/archive`;
  const response = await fetch(url, { headers: bearer(token) });
  expect(response.headers.get('content-disposition')).toContain(`attachment; filename="${name}"`);
  expect((await checkedArchive(await response.arrayBuffer())).manifest.coverage).toBe('full');

  for (const body of [{ encrypt_to: ['age1x'] }, { encrypt_to: [] }, { encrypt_health: true }]) {
    expect(await status('POST /exports', body)).toBe(400);
  }
  await ok(`DELETE /exports/${id}`);
  expect(await status(`GET /exports/${id}/archive`)).toBe(404);
  expect(await ok(`GET /exports/${other.id}`)).toEqual(other);
  holdall.clock.advance(DAY);
  expect((await ok('GET /exports')).exports).toEqual([]);
});

it("gives a leaver their own pages, and a member none of the controller's exports", async () => {
  const holdall = await startHoldall();
  const team = await addContext(holdall);
  await team.add('human:bo', 'editor');
  await team.add('human:unseen', 'editor');
  await write(team, 'unseen', 'Unseen.');
  await team.as('human:bo', writePage, {
    path: 'mine',
    body: 'Text.',
    frontmatter: { title: 'M' },
  });

  const { ok, token } = await scriptAt(holdall, 'team', team);
  const { id } = await ok('POST /principals/human:bo/leaver-export', {});
  const url = `${holdall.origin}/api/contexts/team/exports/${id}/archive`;
  const { pages, text, manifest, log } = await archiveAt(url, bearer(token));
  expect([pages, manifest.coverage, log]).toEqual([['mine'], 'partial', []]);
  expect(text).not.toMatch(/unseen/i);

  const member = await scriptAt(holdall, 'team', team, { name: 'bo', principal: 'human:bo' });
  expect(await member.status('POST /exports', {})).toBe(403);
  for (const address of ['GET /exports', `GET /exports/${id}/archive`, `DELETE /exports/${id}`]) {
    expect(await member.status(address), address).toBe(403);
  }

  const file = join(tempFolder(), 'bo.pcp.zip');
  const args = ['member', 'export', 'bo', file, '--paths', 'unseen,mine', '--context', 'team'];
  expect((await commandAt(holdall.place).json(...args)).page_count).toBe(2);
});

it('carries an uploaded original, though not for a grant that reads only its text', async () => {
  const holdall = await startHoldall();
  const original = '<html><body><p>Larch boards.</p><!-- unseen --></body></html>';
  await importerFor(holdall.asOwner).files({ "Größe 'x'.html": original });

  const { ok, token } = await scriptAt(holdall);
  const base = `${holdall.origin}/api/contexts/me`;
  const { id } = await ok('POST /exports', {});
  const { files, pages } = await archiveAt(`${base}/exports/${id}/archive`, bearer(token));
  const { originals } = JSON.parse(files['extensions/holdall.files/index.json']);
  expect(originals).toMatchObject([{ page: pages[0], name: "Größe 'x'.html" }]);
  expect(String(files[originals[0].file])).toBe(original);

  const again = await fetch(`${base}/page/original?path=${pages[0]}`, { headers: bearer(token) });
  expect(await again.text()).toBe(original);
  expect(again.headers.get('content-type')).toBe('application/octet-stream');
  expect(again.headers.get('content-disposition')).toContain(
    "UTF-8''Gr%C3%B6%C3%9Fe%20%27x%27.html",
  );

  const { text } = await archiveFor(await holdall.connect(EXPORTING));
  expect(text).toContain('Larch boards.');
  expect(text).not.toContain('unseen');
});
