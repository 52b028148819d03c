import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { FILES_FOLDER } from '../../pcp/files-extension.ts';
import { isJsonObject, type JsonObject } from '../../pcp/json.ts';
import {
  MANIFEST_PATH,
  type ManifestConnection,
  type ManifestExtension,
} from '../../pcp/manifest.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { DAMAGED, orDamaged } from '../../store/context/damage.ts';
import type { StoredFile } from '../../store/context/files.ts';
import type { Draft, Entry } from './draft.ts';

export interface KeptFile {
  bytes: Buffer;
  text: string;
  details: JsonObject;
}

/** What a restored manifest said that no file of its archive does. */
export interface ManifestFacts {
  isLogTruncated?: boolean;
  connections?: ManifestConnection[];
}

export function restoredFacts(draft: Draft): ManifestFacts {
  return draft.kept.get(MANIFEST_PATH)?.details ?? {};
}

/** Data that a restore brought and that Holdall does not serve (PCP §8.5). */
export function isForeign(path: string): boolean {
  return /^(extensions|connections)\//.test(path) && !path.startsWith(FILES_FOLDER);
}

export async function holdsForeignFiles({ inventory }: ContextRecords): Promise<boolean> {
  return (await inventory.files('kept')).some(
    ({ file }) => file === DAMAGED || isForeign(file.name),
  );
}

/** The restored spelling of a file that can also be written afresh, so damage loses nothing. */
export async function readKept(draft: Draft, path: string): Promise<KeptFile | undefined> {
  const file = draft.kept.get(path);
  const bytes = file && (await orDamaged(() => buffer(draft.records.files.read(file))));
  return !file || !bytes || bytes === DAMAGED
    ? undefined
    : { bytes, text: new TextDecoder().decode(bytes), details: file.details };
}

/** Reads the file through first, since an entry that has begun cannot be taken back. */
export async function storedEntry(
  draft: Draft,
  path: string,
  file: StoredFile,
  what: string,
): Promise<Entry | undefined> {
  const content = () => draft.records.files.read(file);
  const trial = await orDamaged(() => finished(Readable.from(content()).resume()));
  return draft.isSound(trial, what) ? { path, content } : undefined;
}

export async function* foreignEntries(draft: Draft): AsyncGenerator<Entry> {
  const extensions = new Map<string, ManifestExtension>();
  const connections = [...(restoredFacts(draft).connections ?? [])];
  const live = draft.parts.connections ?? [];
  const files = [...draft.kept.values()].filter(({ name }) => isForeign(name));
  for (const file of files.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const [folder = '', id = ''] = file.name.split('/');
    const entry = await storedEntry(draft, file.name, file, folder);
    if (!entry) {
      continue;
    }
    const { manifest, encryption } = file.details;
    if (folder === 'extensions') {
      extensions.set(id, manifest as ManifestExtension);
    } else if (isJsonObject(manifest)) {
      connections.push(manifest as ManifestConnection);
    }
    yield { ...entry, encryption: encryption as Entry['encryption'] };
  }
  if (extensions.size > 0) {
    draft.parts.extensions = [...extensions.values()];
  }
  if (connections.length > 0) {
    const unclaimed = connections.filter(({ id }) => !live.some((other) => other.id === id));
    draft.parts.connections = [...live, ...unclaimed];
  }
}
