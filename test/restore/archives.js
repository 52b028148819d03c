import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import ZipStream from 'zip-stream';
import { openArchive } from '../../src/portability/archive/open-archive.ts';
import { exportTo } from '../../src/portability/export/direct.ts';
import { streamOf } from '../../src/portability/export/pack.ts';
import { planRestore } from '../../src/portability/restore/plan.ts';
import { restoreFrom } from '../../src/portability/restore/restore.ts';
import { openSource } from '../../src/portability/source/open-source.ts';
import { tempFolder } from '../support/places.js';

export const AT = '2026-01-02T03:04:05Z';

export function page(body, more = '') {
  return `---\ntitle: A page # as written\nupdated: ${AT}\n${more}---\n${body}`;
}

export function descriptor(changes = {}) {
  return JSON.stringify({
    pcp_version: '0.3',
    kind: 'personal',
    controller: 'human:noor',
    principals: [{ id: 'human:noor', status: 'active' }],
    partitions: [{ name: 'default', access: [] }],
    ...changes,
  });
}

/** Another server's archive, as `{ name: content }`. `adjust` may change its manifest. */
export function foreignArchive(given = {}, adjust = () => {}) {
  const files = { 'context.json': descriptor(), 'memory/a.md': page('Apricots'), ...given };
  const { kind, controller } = JSON.parse(files['context.json']);
  const manifest = {
    pcp_version: '0.3',
    manifest_version: '2',
    exported_at: AT,
    exporter: { name: 'elsewhere' },
    context: {
      kind,
      controller,
      path: 'context.json',
      encryption: { key_custody: 'host', readable_by: ['principals', 'host'] },
    },
    coverage: 'full',
    profile: { type: 'none' },
    memory: {
      path: 'memory/',
      page_count: Object.keys(files).filter((name) => name.startsWith('memory/')).length,
      sensitive_page_count: 0,
      index_included: false,
    },
    audit: { path: 'audit/log.jsonl', entries: 0, truncated: false },
    credentials_included: false,
    files: Object.entries(files).map(([path, content]) => ({
      path,
      sha256: createHash('sha256').update(content).digest('hex'),
      bytes: Buffer.byteLength(content),
    })),
  };
  adjust(manifest);
  return { ...files, 'manifest.json': JSON.stringify(manifest) };
}

export function asFolder(files) {
  const root = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

export function readFolder(root) {
  const names = readdirSync(root, { recursive: true }).filter((name) =>
    statSync(join(root, name)).isFile(),
  );
  return Object.fromEntries(
    names.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(root, name))]),
  );
}

export function asFile(bytes) {
  return join(asFolder({ archive: bytes }), 'archive');
}

/** `extra` holds further entries, each a tar header with its `content`. */
export function tarOf(files, ...extra) {
  const tar = pack();
  const plain = Object.entries(files).map(([name, content]) => ({ name, content }));
  for (const { content = '', ...header } of [...plain, ...extra]) {
    tar.entry({ ...header, mtime: new Date(AT) }, content);
  }
  tar.finalize();
  return buffer(tar);
}

export async function zipOf(files, ...extra) {
  const zip = new ZipStream();
  const bytes = buffer(zip);
  const plain = Object.entries(files).map(([name, content]) => ({ name, content }));
  for (const { content = '', ...header } of [...plain, ...extra]) {
    await new Promise((done) =>
      zip.entry(Buffer.from(content), { ...header, date: new Date(AT) }, done),
    );
  }
  zip.finalize();
  return bytes;
}

/** `target` is a Holdall, or one of its contexts. */
export async function exported(target) {
  const all = {};
  async function files(entries) {
    for await (const entry of entries) {
      all[entry.path] = await buffer(streamOf(entry));
    }
  }
  await target.asOwner(exportTo({ files }));
  return all;
}

export async function withArchive(path, keys, work) {
  const source = await openSource(path, keys);
  try {
    return await work(await openArchive(source, keys));
  } finally {
    await source.close();
  }
}

export function restore(target, path, { keys, as, ...input } = {}) {
  return withArchive(path, keys, async (archive) =>
    target.asOwner(restoreFrom(await planRestore(archive, as)), input),
  );
}
