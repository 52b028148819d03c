import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Call } from '../access/operation.ts';
import { newId } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { DAY } from '../pcp/time.ts';
import type { FileKind, StoredFile } from '../store/context/files.ts';

const CHUNK_BYTES = 1024 * 1024;

export type Uploaded = Pick<StoredFile, 'id' | 'kind' | 'bytes' | 'sha256' | 'chunks'>;

/**
 * Seals a stream into the store, one short transaction for each chunk. The file exists once the
 * caller finishes it, which it can do together with whatever the file belongs to.
 */
export async function upload(
  call: Call,
  kind: FileKind,
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<Uploaded> {
  const id = newId('fl');
  const hash = createHash('sha256');
  let bytes = 0;
  let chunks = 0;
  await call.step(({ files }) => files.begin({ id, kind }, call.now + DAY));
  try {
    for await (const chunk of inChunks(content)) {
      await call.step(({ files }) => files.addChunk(id, chunks, chunk));
      hash.update(chunk);
      bytes += chunk.length;
      chunks += 1;
    }
  } catch (error) {
    // Where even this fails, the sweep removes it.
    const removed = await call.step(({ files }) => files.remove({ id })).catch(() => undefined);
    throw removed === 0 ? erasedMeanwhile() : error;
  }
  return { id, kind, bytes, chunks, sha256: hash.digest('hex') };
}

export function erasedMeanwhile(): PcpError {
  return new PcpError('conflict', 'an erasure ran meanwhile and removed this file; try again');
}

export const downloadSchema = z.object({
  name: z.string(),
  bytes: z.int(),
  sha256: z.string(),
  content: z.custom<AsyncIterable<Buffer>>(),
});

export type Download = z.infer<typeof downloadSchema>;

export function downloadOf({ files }: Call['records'], file: StoredFile): Download {
  const { name, bytes, sha256 } = file;
  return { name, bytes, sha256, content: files.read(file) };
}

async function* inChunks(
  content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<Buffer> {
  let pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of content) {
    pieces.push(piece);
    size += piece.length;
    if (size >= CHUNK_BYTES) {
      const all = Buffer.concat(pieces);
      const whole = size - (size % CHUNK_BYTES);
      for (let start = 0; start < whole; start += CHUNK_BYTES) {
        yield all.subarray(start, start + CHUNK_BYTES);
      }
      pieces = [all.subarray(whole)];
      size -= whole;
    }
  }
  if (size > 0) {
    yield Buffer.concat(pieces);
  }
}
