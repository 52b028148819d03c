// Reads an archive as a stranger would: with another zip library, and PCP's own schemas.
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { parse } from 'yaml';
import yauzl from 'yauzl';
import { exportTo } from '../../src/portability/export/direct.ts';
import { isAge } from '../../src/portability/source/age.ts';
import { CUSTODY, openHeld } from '../support/custody.js';
import { expectValidPcp } from '../support/pcp-schemas.js';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

const DOCUMENTS = [
  [/^manifest\.json$/, 'export.manifest', (text) => [JSON.parse(text)]],
  [/^context\.json$/, 'export.context', (text) => [JSON.parse(text)]],
  [/^profile\/core\.json$/, 'profile.core', (text) => [JSON.parse(text)]],
  [/^profile\/pcp\.health\.json$/, 'pcp.health', (text) => [JSON.parse(text)]],
  [/^(memory|history|revisions)\//, 'memory.page', (text) => [parse(text.split(/^---$/m)[1])]],
  [/^audit\//, 'audit.entry', linesOf],
  [/^erasures\//, 'erasure.receipt', linesOf],
];

export function linesOf(text) {
  return String(text)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

async function unzip(bytes) {
  const zip = await promisify(yauzl.fromBuffer)(Buffer.from(bytes));
  const entries = [];
  await new Promise((resolve, reject) => {
    zip
      .on('entry', (entry) => entries.push(entry))
      .on('end', resolve)
      .on('error', reject);
  });
  const files = {};
  for (const entry of entries) {
    files[entry.fileName] = await buffer(await promisify(zip.openReadStream).call(zip, entry));
  }
  return files;
}

/** Checks a zip, and gives its `files`, its `manifest`, its `pages` and all of its `text`. */
export async function checkedArchive(bytes) {
  const isLocked = CUSTODY === 'user' && isAge(Buffer.from(bytes).subarray(0, 64));
  const files = await unzip(isLocked ? await openHeld(bytes) : bytes);
  for (const [name, content] of Object.entries(files)) {
    const [, schema, read] = DOCUMENTS.find(([pattern]) => pattern.test(name)) ?? [];
    for (const document of read?.(String(content)) ?? []) {
      expectValidPcp(`${schema}.schema.json`, document);
    }
  }

  const manifest = JSON.parse(files['manifest.json']);
  const names = Object.keys(files).sort();
  expect(manifest.files).toMatchObject(
    names
      .filter((path) => path !== 'manifest.json')
      .map((path) => ({ path, sha256: sha256(files[path]), bytes: files[path].length })),
  );
  const pages = names.filter((name) => name.startsWith('memory/')).map((name) => name.slice(7, -3));
  expect(manifest.memory.page_count).toBe(pages.length);
  const log = linesOf(files['audit/log.jsonl']);
  expect(manifest.audit.entries).toBe(log.length);
  return { files, manifest, pages, log, text: [...names, ...Object.values(files)].join('\n') };
}

export async function archiveAt(url, headers) {
  const response = await fetch(url, { headers });
  expect(response.status).toBe(200);
  return checkedArchive(await response.arrayBuffer());
}

/** The owner's full export, checked. `place` is a Holdall, or a further context of one. */
export async function exportedBy(place) {
  let archive;
  async function bytes(chunks) {
    archive = await buffer(chunks);
  }
  await place.asOwner(exportTo({ format: 'zip', bytes }));
  return checkedArchive(archive);
}
