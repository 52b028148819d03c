import { PcpError } from '../../pcp/errors.ts';
import {
  FILES_EXTENSION,
  FILES_INDEX_PATH,
  type FilesIndex,
  filesIndexSchema,
} from '../../pcp/files-extension.ts';
import { MANIFEST_PATH, type Manifest } from '../../pcp/manifest.ts';
import { profileOf } from '../../pcp/scopes.ts';
import { compileSchema } from '../../profile/json-schema.ts';
import { isReserved } from '../../profile/namespaces.ts';
import type { ArchiveFile } from '../archive/archive-file.ts';
import { parseJsonAs } from '../archive/documents.ts';
import { Findings } from '../archive/findings.ts';
import type { Archive } from '../archive/open-archive.ts';
import { stewardOf } from './people.ts';

type Revision = NonNullable<Manifest['memory']['revisions']>[number];

/** A page's file, and all else in the archive that belongs to that page. */
export interface PlannedPage {
  path: string;
  file: ArchiveFile;
  history: { file: string }[];
  revisions: Revision[];
  originals: FilesIndex['originals'];
}

export interface Plan {
  archive: Archive;
  /** The principal that the requester becomes. */
  steward: string;
  index: FilesIndex;
  pages: PlannedPage[];
}

/** What a restore asks of an archive beyond its being valid. Writes nothing. */
export async function planRestore(archive: Archive, becomes?: string): Promise<Plan> {
  const { coverage, profile, context } = archive.manifest;
  if (coverage !== 'full') {
    const advice = 'holdall import adds its pages';
    throw new PcpError(
      'invalid_input',
      `only a full archive can be restored, and this is partial; ${advice}`,
    );
  }
  const locked = archive.files.find((file) => file.locked)?.locked;
  if (locked) {
    throw locked;
  }
  const findings = new Findings();
  if (profile.path && profile.type !== profileOf(context.kind)) {
    findings.add(profile.path, `is not the profile of a ${context.kind} context`);
  }
  for (const { namespace, path } of profile.extensions ?? []) {
    if (isReserved(namespace)) {
      const advice = 'holdall import adds the pages';
      findings.add(path, `is in a namespace that PCP reserves, so it may not be stored; ${advice}`);
    }
  }
  const index = await findings.about(FILES_INDEX_PATH, () => readIndex(archive));
  findings.throwIfAny();
  const pages = gatherPages(archive, index as FilesIndex, findings);
  findings.throwIfAny();
  return { archive, steward: stewardOf(archive, becomes), index: index as FilesIndex, pages };
}

/** For a path that the checks have found in the archive. */
export function fileAt({ archive }: Plan, path: string): ArchiveFile {
  return archive.file(path) as ArchiveFile;
}

async function readIndex({ manifest, file }: Archive): Promise<FilesIndex> {
  const listed = manifest.extensions?.find(({ id }) => id === FILES_EXTENSION);
  const indexFile = file(FILES_INDEX_PATH);
  if (!listed && !indexFile) {
    return { buckets: [], profile_extensions: [], originals: [] };
  }
  if (listed?.version !== '1' || !indexFile) {
    throw new PcpError('unsupported', 'is missing, or from a newer Holdall');
  }
  const index = parseJsonAs(filesIndexSchema, await indexFile.read(indexFile.entry.bytes));
  for (const { schema } of index.profile_extensions) {
    await (schema && compileSchema(schema));
  }
  return index;
}

function gatherPages(archive: Archive, index: FilesIndex, findings: Findings): PlannedPage[] {
  const pages = new Map<string, PlannedPage>();
  const ids = new Set<string>();
  for (const { path, file, id } of archive.pages) {
    pages.set(path, { path, file, history: [], revisions: [], originals: [] });
    if (id !== undefined && ids.size === ids.add(id).size) {
      findings.add(file.name, 'has the id of another page');
    }
  }

  function ownerOf({ file, page }: { file: string; page: string }, listedIn: string) {
    if (!pages.has(page) || !archive.file(file)) {
      findings.add(file, `is listed in ${listedIn}, but it or its page is missing`);
    }
    return pages.get(page);
  }

  const { history = [], revisions = [] } = archive.manifest.memory;
  for (const version of inNumberOrder(history)) {
    ownerOf(version, MANIFEST_PATH)?.history.push(version);
  }
  for (const revision of inNumberOrder(revisions)) {
    ownerOf(revision, MANIFEST_PATH)?.revisions.push(revision);
  }
  for (const original of index.originals) {
    ownerOf(original, FILES_INDEX_PATH)?.originals.push(original);
  }
  return [...pages.values()];
}

/** A manifest may list 10.md ahead of 2.md. */
function inNumberOrder<T extends { file: string }>(states: T[]): T[] {
  const numberOf = ({ file }: T) => Number.parseInt(file.slice(file.lastIndexOf('/') + 1), 10) || 0;
  return states.toSorted((a, b) => numberOf(a) - numberOf(b));
}
