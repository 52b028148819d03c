import { DESCRIPTOR_PATH } from '../../pcp/context-descriptor.ts';
import { AUDIT_PATH, MANIFEST_PATH } from '../../pcp/manifest.ts';
import { DEFAULT_PARTITION } from '../../pcp/names.ts';

import type { ArchiveFile } from '../archive/archive-file.ts';
import { parseJson, parsePageFile } from '../archive/documents.ts';
import type { Archive } from '../archive/open-archive.ts';
import { headOf, sha256Of } from '../import/content.ts';
import type { ArchiveFacts, Contents } from '../import/detect.ts';
import type { Incoming } from '../import/format.ts';
import { invalid } from '../import/unreadable.ts';
import type { Source } from '../source/source.ts';

/** A damaged archive must be rejected, and not slip in as a folder of Markdown. */
export async function isPcpArchive({ files }: Source): Promise<boolean> {
  const named = (path: string) => files.find(({ name }) => name === path);
  const manifest = named(MANIFEST_PATH);
  if (named(DESCRIPTOR_PATH) && (manifest || named(AUDIT_PATH))) {
    return true;
  }
  return manifest !== undefined && (await headOf(manifest, 65_536)).includes('"pcp_version"');
}

export function contentsOfArchive(archive: Archive): Contents {
  const { history = [], revisions = [] } = archive.manifest.memory;
  const left = `${history.length} earlier versions and ${revisions.length} revisions`;
  const notes = history.length + revisions.length > 0 ? [`Only a restore brings its ${left}.`] : [];
  return {
    formats: ['pcp'],
    notes: [...archive.notes, ...notes],
    archive: factsOf(archive),
    async *pages() {
      for (const { path, file } of archive.pages) {
        yield { ...(await readPage(path, file)), format: 'pcp' };
      }
    },
  };
}

async function readPage(path: string, file: ArchiveFile): Promise<Incoming> {
  const { path: source, sha256 } = file.entry;
  try {
    const bytes = await file.read();
    const { frontmatter, body } = parsePageFile(bytes);
    // Ciphertext differs in every export, so its hash would spot no repeat and no erased page.
    return {
      source,
      path,
      frontmatter,
      body,
      sha256: file.entry.encryption ? sha256Of(bytes) : sha256,
    };
  } catch (cause) {
    return invalid(source, cause);
  }
}

function factsOf({ manifest, manifestSha256, file }: Archive): ArchiveFacts {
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
    partitions: memory.partition_counts ? used.map(([name]) => name) : [DEFAULT_PARTITION],
    extensions: extensions.length,
    profiles: documents.map(({ namespace, path }) => ({
      namespace,
      read: async () => parseJson(await (file(path) as ArchiveFile).read()),
    })),
  };
}
