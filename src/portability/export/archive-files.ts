import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Call } from '../../access/operation.ts';
import { stopIfCancelled } from '../../access/progress.ts';
import { type ContextDescriptor, DESCRIPTOR_PATH } from '../../pcp/context-descriptor.ts';
import { encryptionOf } from '../../pcp/discovery.ts';
import {
  MANIFEST_PATH,
  MANIFEST_VERSION,
  type Manifest,
  type ManifestFile,
} from '../../pcp/manifest.ts';
import { PCP_VERSION } from '../../pcp/names.ts';
import { profileOf } from '../../pcp/scopes.ts';
import { SECOND, toUtc } from '../../pcp/time.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { connectionEntries } from './connections.ts';
import { coversEverything } from './coverage.ts';
import { describeContext, descriptorEntry } from './descriptor.ts';
import { Draft, type Entry, type ExportRequest } from './draft.ts';
import { filesExtensionEntries } from './files-extension.ts';
import { foreignEntries } from './kept.ts';
import { logEntries } from './logs.ts';
import { manifestText } from './manifest-text.ts';
import { memoryEntries } from './memory.ts';
import { lockedAway, withheld } from './omissions.ts';
import { profileEntries } from './profiles.ts';

export interface ArchiveFile extends Entry {
  bytes: number;
}

/** Every file of an archive, one at a time, ending with the manifest, which it also returns. */
export async function* archiveFiles(
  call: Call,
  records: ContextRecords,
  request: ExportRequest,
): AsyncGenerator<ArchiveFile, Manifest> {
  const isFull = await coversEverything(call.caller, records, request);
  const draft = new Draft(call, records, request, isFull);
  const live = await describeContext(records);
  const files: ManifestFile[] = [];
  let reportedAt = performance.now();

  for await (const entry of entriesOf(draft, live)) {
    // SQLite answers without waiting, so other requests would get no turn.
    await nextTurn();
    stopIfCancelled(call);
    const file = await measure(entry);
    files.push(file);
    yield { ...entry, bytes: file.bytes };
    if (performance.now() - reportedAt > 2 * SECOND) {
      reportedAt = performance.now();
      call.progress?.(`Exported ${files.length} files so far`);
    }
  }

  const manifest = await manifestOf(draft, live, files);
  const pieces = await manifestText(manifest);
  const bytes = pieces.reduce((sum, { length }) => sum + length, 0);
  yield { path: MANIFEST_PATH, content: () => Readable.from(pieces), bytes };
  return manifest;
}

async function* entriesOf(draft: Draft, live: ContextDescriptor): AsyncGenerator<Entry> {
  const { principal, keys } = draft.call.caller;
  draft.name(principal);
  if (!keys.lockedBecause) {
    yield* contentEntries(draft);
  }
  yield* logEntries(draft);
  yield await descriptorEntry(draft, live);
}

async function* contentEntries(draft: Draft): AsyncGenerator<Entry> {
  for (const { file } of draft.isFull ? await draft.records.inventory.files('kept') : []) {
    if (draft.isSound(file, 'restored files')) {
      draft.kept.set(file.name, file);
    }
  }
  yield* memoryEntries(draft);
  yield* profileEntries(draft);
  yield* connectionEntries(draft);
  yield* foreignEntries(draft);
  yield* filesExtensionEntries(draft);
}

/** A tar header needs the size ahead of the content. */
async function measure({ path, content, encryption }: Entry): Promise<ManifestFile> {
  const hash = createHash('sha256');
  let bytes = 0;
  for await (const chunk of Buffer.isBuffer(content) ? [content] : content()) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { path, sha256: hash.digest('hex'), bytes, encryption };
}

async function manifestOf(
  draft: Draft,
  live: ContextDescriptor,
  files: ManifestFile[],
): Promise<Manifest> {
  const { call, request, isFull } = draft;
  const { kind, controller, features } = live;
  const omitted = [
    ...(call.caller.keys.lockedBecause ? await lockedAway(draft) : []),
    ...(isFull ? [] : await withheld(draft, live)),
    ...draft.damage(),
  ];
  return {
    pcp_version: PCP_VERSION,
    manifest_version: MANIFEST_VERSION,
    exported_at: toUtc(call.now),
    exporter: { name: 'holdall', version: request.version },
    requested_by: call.caller.principal,
    context: {
      kind,
      controller,
      handle: call.caller.context.handle,
      features,
      path: DESCRIPTOR_PATH,
      encryption: encryptionOf(call.caller.context),
    },
    coverage: isFull ? 'full' : 'partial',
    profile: { type: profileOf(kind) },
    memory: { path: 'memory/', page_count: 0, sensitive_page_count: 0, index_included: false },
    ...(draft.parts as Pick<Manifest, 'audit'>),
    credentials_included: false,
    archive_encryption: request.lock?.declaration,
    files: files.sort((a, b) => (a.path < b.path ? -1 : 1)),
    ...(omitted.length > 0 && { omitted }),
  };
}
