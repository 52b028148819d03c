import { z } from 'zod';
import type { Call } from '../../access/operation.ts';
import { coverageSchema, type Manifest, omissionSchema } from '../../pcp/manifest.ts';
import { type ArchiveFile, archiveFiles } from './archive-files.ts';
import type { ExportRequest } from './draft.ts';
import { type ArchiveFormat, pack } from './pack.ts';

export const exportSummarySchema = z.object({
  coverage: coverageSchema,
  page_count: z.int(),
  omitted: z.array(omissionSchema),
});

export type ExportSummary = z.infer<typeof exportSummarySchema>;

/** Takes an export as loose files, or as the bytes of one archive. */
export type Destination =
  | { files(files: AsyncIterable<ArchiveFile>): Promise<void> }
  | { format: ArchiveFormat; bytes(bytes: AsyncIterable<Uint8Array>): Promise<void> };

/**
 * Sends one state of the context to `destination`. That state is taken when the destination starts
 * to read, so that one which an erasure can remove exists first.
 */
export async function runExport(
  call: Call,
  request: ExportRequest,
  destination: Destination,
): Promise<ExportSummary> {
  await call.announce('export.begin');
  let snapshot: ReturnType<Call['snapshot']> | undefined;
  let manifest: Manifest | undefined;

  async function* files(): AsyncGenerator<ArchiveFile> {
    snapshot = call.snapshot();
    manifest = yield* archiveFiles(call, (await snapshot).records, request);
  }

  try {
    if ('files' in destination) {
      await destination.files(files());
    } else {
      const packed = pack(files(), destination.format, new Date(call.now));
      await destination.bytes(request.lock?.encrypt(packed) ?? packed);
    }
  } finally {
    await (await snapshot)?.close();
  }
  if (!manifest) {
    throw new Error('The destination did not read the export to its end');
  }
  const { coverage, memory, omitted = [] } = manifest;
  return { coverage, page_count: memory.page_count, omitted };
}
