import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Encrypter } from 'age-encryption';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createBucket } from '../../src/people/buckets/create.ts';
import { updateProfile } from '../../src/profile/update-profile.ts';
import { bearer, scriptAt } from '../api/client.js';
import { commandAt, runCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { emptyPlace, tempFolder } from '../support/places.js';
import { queryDirectly, storedBytes } from '../support/stored-data.js';
import { folderWith, importerFor, manyNotes, zipOf } from './samples.js';

const CANARY = 'zqxjkvw';
const LINES = { accept: 'application/x-ndjson' };

async function start() {
  const holdall = await startHoldall();
  const base = `${holdall.origin}/api/contexts/me`;
  const headers = {
    ...bearer((await scriptAt(holdall)).token),
    'content-type': 'application/octet-stream',
  };
  async function upload(query, body, more) {
    const url = `${base}/imports?${new URLSearchParams(query)}`;
    const response = await fetch(url, { method: 'POST', headers: { ...headers, ...more }, body });
    const lines = (await response.text())
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return { status: response.status, lines, ...lines.at(-1) };
  }
  return { holdall, base, headers, upload, ...importerFor(holdall.asOwner) };
}

it('previews and imports an upload, leaves no plaintext, and gives the original back', async () => {
  const { holdall, base, headers, upload, paths, page } = await start();
  const temporary = tempFolder();
  vi.stubEnv('TMPDIR', temporary);
  onTestFinished(vi.unstubAllEnvs);
  await holdall.asOwner(createBucket, { name: 'home' });
  const html = `<script>run()</script><p>${CANARY}`;
  const query = { name: 'Año "1".html', partition: 'home', modified: '2020-01-02T03:04:05Z' };

  const preview = await upload({ ...query, dry_run: true }, html);
  expect(preview).toMatchObject({ status: 200, warnings: [], report: { counts: { created: 1 } } });
  expect(preview.target).toMatch(/personal context that human:owner controls/);
  expect(await paths()).toEqual([]);

  const [{ path }] = (await upload(query, html)).report.items;
  const { frontmatter } = await page(path);
  expect(frontmatter).toMatchObject({ title: 'Año "1"', partition: 'home' });
  expect(Date.parse(frontmatter.updated)).toBe(Date.parse(query.modified));
  expect((await storedBytes(holdall.place)).includes(CANARY)).toBe(false);
  expect(readdirSync(temporary)).toEqual([]);

  const download = await fetch(`${base}/page/original?path=${path}`, { headers });
  expect(await download.text()).toBe(html);
  expect(Object.fromEntries(download.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': expect.stringMatching(/^attachment;.*A%C3%B1o%20%221%22.html$/),
    'cache-control': 'no-store',
  });
});

it('reports progress ahead of the answer, and refuses bad uploads with a status', async () => {
  const { upload } = await start();
  const { lines, report } = await upload({ name: 'notes.zip' }, await zipOf(manyNotes(50)), LINES);
  expect(lines[0]).toEqual({ progress: '40 pages read' });
  expect(report.counts).toEqual({ created: 50 });

  const large = Buffer.alloc(3_000_000, 'a');
  for (const [query, more, status, message] of [
    [{}, {}, 400, /name/],
    [{ name: '../a.md' }, {}, 400, /without its folder/],
    [{ name: 'a.md', passphrase: 'secret' }, {}, 400, /the query takes/],
    [{ name: 'a.md', partition_map: '{' }, {}, 400, /partition_map/],
    [{ name: 'a.md' }, { 'content-type': 'text/plain' }, 400, /octet-stream/],
    [{ name: 'a.jpg' }, LINES, 400, /nothing to import/],
    [{ name: 'a.md', partition: 'nowhere' }, LINES, 403, /no bucket named nowhere/],
  ]) {
    const answer = await upload(query, large, more);
    expect(answer).toMatchObject({ status, error: { message: expect.stringMatching(message) } });
  }
});

it('imports nothing of an upload that breaks off', async () => {
  const { holdall, base, headers, paths } = await start();
  const options = { method: 'POST', headers: { ...headers, 'content-length': 10_000_000 } };
  const sending = request(`${base}/imports?name=a.txt`, options).on('error', () => {});
  sending.write(Buffer.alloc(9_000_000, 'a '), () => sending.destroy());

  const entries = () =>
    queryDirectly(holdall.place, "SELECT 1 FROM audit_entries WHERE entry LIKE '%import.merge%'");
  await expect.poll(entries, { timeout: 10_000 }).toHaveLength(1);
  expect(await paths()).toEqual([]);
});

it('takes two uploads of one person at a time', async () => {
  const { base, headers, upload } = await start();
  const options = { method: 'POST', headers: { ...headers, 'content-length': 100 } };
  const slow = [1, 2].map(() =>
    request(`${base}/imports?name=a.txt`, options).on('error', () => {}),
  );
  for (const sending of slow) {
    await new Promise((sent) => sending.write('a', sent));
  }
  const status = async () => (await upload({ name: 'b.md', dry_run: true }, 'Text')).status;

  await expect.poll(status, { timeout: 10_000 }).toBe(429);
  for (const sending of slow) {
    sending.destroy();
  }
  await expect.poll(status, { timeout: 10_000 }).toBe(200);
});

it('opens an encrypted archive, and wants its warnings accepted before it merges buckets', async () => {
  const source = await start();
  await source.holdall.asOwner(createBucket, { name: 'diary' });
  await source.files({ 'a.md': 'Private' }, { partition: 'diary' });
  const encrypter = new Encrypter();
  encrypter.setScryptWorkFactor(4);
  encrypter.setPassphrase('très long secret');
  const archive = await encrypter.encrypt(readFileSync(await source.archive()));
  const { upload, paths } = await start();
  const key = { 'archive-passphrase': encodeURIComponent('très long secret') };
  const name = 'archive.zip.age';

  expect((await upload({ name }, archive)).status).toBe(423);
  const { error } = await upload({ name }, archive, { ...key, ...LINES });
  expect(error).toMatchObject({
    code: 'conflict',
    message: expect.stringMatching(/buckets: diary/),
  });
  expect(await paths()).toEqual([]);
  const { report, warnings } = await upload({ name, accept_warnings: true }, archive, key);
  expect([report.counts, warnings.length]).toEqual([{ created: 1 }, 1]);
});

it('imports by command, saves an original, and fails where nothing comes in', async () => {
  const source = await start();
  await source.files({ 'lease.txt': 'Rent is due\r\n' });
  await source.holdall.asOwner(updateProfile, { patch: { name: 'Ada' } });
  const place = await emptyPlace();
  const { ok, json } = commandAt(place);
  const folder = folderWith({ 'empty.txt': '' });

  const imported = await runCommand(place, ['import', await source.archive(), '--profile']);
  expect(imported).toMatchObject({ code: 0, stdout: '1 created.\n' });
  expect(imported.stderr).toMatch(/^Into me, a personal context/m);
  expect(JSON.stringify(await json('profile'))).toContain('Ada');
  await ok('show', 'documents/lease.txt', '--original', join(folder, 'copy'));
  expect(readFileSync(join(folder, 'copy'), 'utf8')).toBe('Rent is due\r\n');

  const failed = await runCommand(place, ['import', join(folder, 'empty.txt'), '--json']);
  expect([failed.code, JSON.parse(failed.stdout).status]).toEqual([1, 'rejected']);
});
