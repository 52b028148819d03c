import { Readable } from 'node:stream';
import { sha256Of } from '../../keys/sha256.ts';
import { DESCRIPTOR_PATH } from '../../pcp/context-descriptor.ts';
import { FILES_EXTENSION, FILES_INDEX_PATH, filesIndexSchema } from '../../pcp/files-extension.ts';
import { importHashesOf } from '../../pcp/import-hashes.ts';
import { AUDIT_PATH, MANIFEST_PATH } from '../../pcp/manifest.ts';

import type { ArchiveFile } from '../archive/archive-file.ts';
import { parseJson, parseJsonAs, parsePageFile } from '../archive/documents.ts';
import type { Archive } from '../archive/open-archive.ts';
import { headOf } from '../import/content.ts';
import type { ArchiveFacts, Contents } from '../import/detect.ts';
import type { Incoming, IncomingPage } from '../import/format.ts';
import { invalid } from '../import/unreadable.ts';
import type { Source } from '../source/source.ts';

type Original = NonNullable<IncomingPage['original']> & { sha256: string };

/** A damaged archive must be rejected, and not slip in as a folder of Markdown. */
export async function isPcpArchive({ files }: Source): Promise<boolean> {
  const named = (path: string) => files.find(({ name }) => name === path);
  const manifest = named(MANIFEST_PATH);
  if (named(DESCRIPTOR_PATH) && (manifest || named(AUDIT_PATH))) {
    return true;
  }
  return manifest !== undefined && (await headOf(manifest, 65_536)).includes('"pcp_version"');
}

export async function contentsOfArchive(archive: Archive): Promise<Contents> {
  const originals = await originalsIn(archive);
  const { history = [], revisions = [] } = archive.manifest.memory;
  const left = history.length + revisions.length;
  const notes = left > 0 ? [`Earlier versions and revisions (${left}) need a restore.`] : [];
  return {
    formats: ['pcp'],
    notes: [...archive.notes, ...notes],
    archive: factsOf(archive),
    async *pages() {
      for (const { path, file } of archive.pages) {
        yield { ...(await readPage(path, file, originals.get(path))), format: 'pcp' };
      }
    },
  };
}

/** By page. Our own extension holds the documents that pages were imported from. */
async function originalsIn(archive: Archive): Promise<Map<string, Original[]>> {
  const originals = new Map<string, Original[]>();
  const index = archive.file(FILES_INDEX_PATH);
  const listed =
    index && !index.locked ? parseJsonAs(filesIndexSchema, await index.read()).originals : [];
  for (const { page, file: path, name } of listed) {
    const file = archive.file(path);
    if (file && !file.entry.encryption) {
      const open = () => Readable.from(file.plaintext());
      const original = { name, open, sha256: file.entry.sha256 };
      originals.set(page, [...(originals.get(page) ?? []), original]);
    }
  }
  return originals;
}

async function readPage(
  path: string,
  file: ArchiveFile,
  originals: Original[] = [],
): Promise<Incoming> {
  const { path: source, sha256 } = file.entry;
  try {
    const bytes = await file.read();
    const { frontmatter, body } = parsePageFile(bytes);
    const hashes = importHashesOf(frontmatter);
    return {
      source,
      path,
      frontmatter,
      body,
      original: originals.find((original) => hashes.includes(original.sha256)),
      // Ciphertext differs in every export, so its hash would spot no repeat and no erased page.
      sha256: file.entry.encryption ? sha256Of(bytes) : sha256,
    };
  } catch (cause) {
    return invalid(source, cause);
  }
}

function factsOf({ manifest, manifestSha256, descriptor, file }: Archive): ArchiveFacts {
  const { exporter, exported_at, context, memory, profile, extensions = [] } = manifest;
  const used = Object.entries(memory.partition_counts ?? {}).filter(([, pages]) => pages > 0);
  const documents = [
    ...(profile.path ? [{ namespace: profile.type, path: profile.path }] : []),
    ...(profile.extensions ?? []),
  ];
  return {
    summary: { exporter: exporter.name, exported_at, manifest_sha256: manifestSha256 },
    context: (context.discovery ?? context.handle)?.slice(0, 512),
    kind: context.kind,
    controller: context.controller,
    readableBy: context.encryption.readable_by,
    partitions: memory.partition_counts
      ? used.map(([name]) => name)
      : descriptor.partitions.map(({ name }) => name),
    extensions: extensions.filter(({ id }) => id !== FILES_EXTENSION).length,
    profiles: documents.map(({ namespace, path }) => ({
      namespace,
      read: async () => parseJson(await (file(path) as ArchiveFile).read()),
    })),
  };
}
