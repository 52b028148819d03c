import { DESCRIPTOR_PATH } from '../../pcp/context-descriptor.ts';
import { MANIFEST_PATH, type Manifest } from '../../pcp/manifest.ts';
import { pathSchema } from '../../pcp/names.ts';
import type { Source } from '../source/source.ts';
import { ArchiveFile, type ArchiveKeys } from './archive-file.ts';
import type { Findings } from './findings.ts';

/** PCP's reference implementation adds it without listing it. Only that server can check it. */
export const SIGNATURE_PATH = 'manifest.signature.json';

/** By the path that the manifest lists, and by the plaintext's name where that is another. */
export type FileTable = ReadonlyMap<string, ArchiveFile>;

export function pagePathOf({ name }: ArchiveFile): string | undefined {
  return /^memory\/(.+)\.md$/.exec(name)?.[1];
}

/** PCP §8.3 checks 2 and 4, short of the hashes: the manifest and the archive name the same files. */
export function matchFiles(
  source: Source,
  manifest: Manifest,
  keys: ArchiveKeys,
  findings: Findings,
): FileTable {
  const unlisted = new Map(source.files.map((file) => [file.name, file]));
  unlisted.delete(MANIFEST_PATH);
  const table = new Map<string, ArchiveFile>();
  const folded = new Set([MANIFEST_PATH]);
  for (const entry of manifest.files) {
    const found = unlisted.get(entry.path);
    unlisted.delete(entry.path);
    if (!found) {
      findings.add(entry.path, table.has(entry.path) ? 'is listed twice' : 'is listed but missing');
      continue;
    }
    if (found.bytes !== entry.bytes) {
      findings.add(entry.path, `has ${found.bytes} bytes, and the manifest says ${entry.bytes}`);
    }
    const file = new ArchiveFile(entry, found, keys);
    for (const name of new Set([entry.path, file.name])) {
      if (folded.has(name.toLowerCase())) {
        findings.add(name, 'differs from another file only in case or encryption');
      }
      folded.add(name.toLowerCase());
      table.set(name, file);
    }
  }
  unlisted.delete(SIGNATURE_PATH);
  for (const name of unlisted.keys()) {
    findings.add(name, 'is not listed in the manifest');
  }
  for (const { name, reason } of source.passedOver) {
    findings.add(name, reason);
  }
  return table;
}

/** Whatever the manifest names is there, and what lies in one of PCP's folders belongs in it. */
export function checkLayout(manifest: Manifest, table: FileTable, findings: Findings): void {
  const { profile, memory, audit, erasures, extensions = [], connections = [] } = manifest;
  const states = [
    ...(memory.revisions ?? []).map((state) => ({ ...state, folder: 'revisions' })),
    ...(memory.history ?? []).map((state) => ({ ...state, folder: 'history' })),
  ];
  const named = [
    DESCRIPTOR_PATH,
    profile.path,
    profile.changes,
    audit.entries > 0 ? audit.path : undefined,
    erasures?.receipts ? erasures.path : undefined,
    ...[...(profile.extensions ?? []), ...connections].map(({ path }) => path),
    ...states.map(({ file }) => file),
  ];
  const claimed = new Set([erasures && table.get(erasures.path)]);
  const seen = new Set<ArchiveFile>();
  for (const path of named.filter((path) => path !== undefined)) {
    const file = table.get(path);
    if (!file || seen.has(file)) {
      findings.add(path, `is named by the manifest ${file ? 'twice' : 'but missing'}`);
    } else {
      seen.add(file);
      claimed.add(file);
    }
  }
  for (const { file, page, folder } of states) {
    if (file.slice(0, file.lastIndexOf('/')) !== `${folder}/${page}`) {
      findings.add(file, `must lie in ${folder}/, under the path of its page`);
    }
  }

  const folders = new Set(extensions.map(({ path }) => path));
  const unused = new Set(folders);
  for (const file of new Set(table.values())) {
    const { name } = file;
    if (name.startsWith('memory/') && !pathSchema.safeParse(pagePathOf(file)).success) {
      findings.add(name, 'is not a valid page path followed by .md');
    }
    const extension = /^extensions\/([^/]+\/)?/.exec(name)?.[0];
    const isStray = extension
      ? !folders.has(extension)
      : /^(revisions|history|erasures)\//.test(name) && !claimed.has(file);
    if (isStray) {
      findings.add(name, 'belongs to nothing that the manifest describes');
    }
    unused.delete(extension ?? '');
  }
  for (const folder of unused) {
    findings.add(folder, 'is named by the manifest but holds no file');
  }
}
