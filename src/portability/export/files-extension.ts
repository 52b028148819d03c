import {
  FILES_EXTENSION,
  FILES_FOLDER,
  FILES_INDEX_PATH,
  type FilesIndex,
} from '../../pcp/files-extension.ts';
import { HEALTH_NAMESPACE } from '../../pcp/scopes.ts';
import { DAMAGED } from '../../store/context/damage.ts';
import { type Draft, type Entry, jsonEntry } from './draft.ts';
import { storedEntry } from './kept.ts';

/** `extensions/holdall.files/`, as docs/export.md lays it out. Comes after pages and profiles. */
export async function* filesExtensionEntries(draft: Draft): AsyncGenerator<Entry> {
  const index: FilesIndex = {
    buckets: draft.isFull ? await bucketsOf(draft) : [],
    profile_extensions: draft.isFull ? await profileExtensionsOf(draft) : [],
    originals: [],
  };
  yield* originalEntries(draft, index.originals);

  const items = Object.values(index).flat().length;
  if (items > 0) {
    draft.parts.extensions ??= [];
    draft.parts.extensions.push({ id: FILES_EXTENSION, path: FILES_FOLDER, version: '1', items });
    yield jsonEntry(FILES_INDEX_PATH, index);
  }
}

async function bucketsOf({ records }: Draft): Promise<FilesIndex['buckets']> {
  return (await records.partitions.all())
    .filter(({ label, owner }) => label !== undefined || owner !== null)
    .map(({ name, label, owner }) => ({ name, label, owner: owner ?? undefined }));
}

/** Only what the profile's own files do not imply, so that most archives need no extension. */
async function profileExtensionsOf(draft: Draft): Promise<FilesIndex['profile_extensions']> {
  const extensions = (await draft.records.profiles.extensions()).filter((extension) =>
    draft.isSound(extension.isDamaged ? DAMAGED : extension, 'profile schemas'),
  );
  const hasHealth = draft.parts.profile?.extensions?.some(
    ({ namespace }) => namespace === HEALTH_NAMESPACE,
  );
  return extensions.filter(
    ({ namespace, enabled, schema }) =>
      schema || (namespace === HEALTH_NAMESPACE && enabled !== Boolean(hasHealth)),
  );
}

async function* originalEntries(
  draft: Draft,
  listed: FilesIndex['originals'],
): AsyncGenerator<Entry> {
  // No scope reads an original, which may hold more than its page does now.
  if (!draft.isFull && draft.call.caller.grant) {
    return;
  }
  const written = new Set<string>();
  for (const { pageKey, file } of await draft.records.inventory.files('original')) {
    const page = pageKey === null ? undefined : draft.pages.get(pageKey);
    if (page === undefined || !draft.isSound(file, 'originals')) {
      continue;
    }
    if (!draft.isFull && !page.originals.includes(file.sha256)) {
      continue;
    }
    const ending = /\.[a-z0-9]{1,8}$/.exec(file.name.toLowerCase())?.[0] ?? '';
    const path = `${FILES_FOLDER}originals/${file.sha256}${ending}`;
    if (!written.has(path)) {
      const entry = await storedEntry(draft, path, file, 'originals');
      if (!entry) {
        continue;
      }
      written.add(path);
      yield entry;
    }
    listed.push({ page: page.path, file: path, name: file.name, details: file.details });
  }
  listed.sort((a, b) => (`${a.page} ${a.file}` < `${b.page} ${b.file}` ? -1 : 1));
}
