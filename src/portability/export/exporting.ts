import { z } from 'zod';
import type { Call } from '../../access/operation.ts';
import { coverageSchema, type Manifest, omissionSchema } from '../../pcp/manifest.ts';
import type { Clock } from '../../pcp/time.ts';
import { type ArchiveFile, archiveFiles } from './archive-files.ts';
import type { ExportRequest } from './draft.ts';
import { type ArchiveFormat, pack } from './pack.ts';

export interface ExportServices {
  version: string;
  clock: Clock;
  /** Where a link points if its request came by stdio. */
  defaultOrigin: string;
}

export const exportSummarySchema = z.object({
  coverage: coverageSchema,
  page_count: z.int(),
  omitted: z.array(omissionSchema),
});

export type ExportSummary = z.infer<typeof exportSummarySchema>;

/** Takes an export as loose files, or as the bytes of one archive. */
export type Destination<Saved = void> =
  | { files(files: AsyncIterable<ArchiveFile>): Promise<Saved> }
  | { format: ArchiveFormat; bytes(bytes: AsyncIterable<Uint8Array>): Promise<Saved> };

/**
 * Sends one state of the context to `destination`. That state is taken when the destination starts
 * to read, so that one which an erasure can remove exists first.
 */
export async function runExport<Saved>(
  call: Call,
  request: ExportRequest,
  destination: Destination<Saved>,
): Promise<{ summary: ExportSummary; saved: Saved }> {
  await call.announce('export.begin');
  let snapshot: ReturnType<Call['snapshot']> | undefined;
  let manifest: Manifest | undefined;

  async function* files(): AsyncGenerator<ArchiveFile> {
    snapshot = call.snapshot();
    manifest = yield* archiveFiles(call, (await snapshot).records, request);
  }

  let saved: Saved;
  try {
    if ('files' in destination) {
      saved = await destination.files(files());
    } else {
      const packed = pack(files(), destination.format, new Date(call.now));
      saved = await destination.bytes(request.lock?.encrypt(packed) ?? packed);
    }
  } finally {
    await (await snapshot)?.close();
  }
  if (!manifest) {
    throw new Error('The destination did not read the export to its end');
  }
  const { coverage, memory, omitted = [] } = manifest;
  return { summary: { coverage, page_count: memory.page_count, omitted }, saved };
}
