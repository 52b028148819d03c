import { createCipheriv, randomBytes } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, type Transform } from 'node:stream';
import { asDamage } from './faults.ts';
import { checkUnpackedSize } from './limits.ts';

const CHUNK_BYTES = 64 * 1024;
const AES_BLOCK = 16;

/** A run of bytes that can be read anywhere. */
export interface Bytes {
  size: number;
  /** Shorter than asked for only at the end. */
  read(start: number, length: number): Promise<Buffer>;
  close(): Promise<void>;
}

export async function* chunksOf(bytes: Bytes, start = 0, end = bytes.size): AsyncGenerator<Buffer> {
  for (let at = start; at < end; at += CHUNK_BYTES) {
    const length = Math.min(CHUNK_BYTES, end - at);
    const chunk = await bytes.read(at, length);
    if (chunk.length < length) {
      throw asDamage('the file');
    }
    yield chunk;
  }
}

/** Starts only when it is read: a decoder that failed before anybody listened would end the process. */
export async function* decoded(
  chunks: AsyncIterable<Buffer>,
  decoder: Transform,
): AsyncGenerator<Buffer> {
  // A failure reaches whoever reads the last stream.
  yield* pipeline(chunks, decoder, () => {});
}

export async function openBytes(path: string): Promise<Bytes> {
  const file = await open(path);
  return bytesOf(file, (await file.stat()).size);
}

/**
 * Keeps a stream on disk under a key that is never written down. The file loses its name at once,
 * so not even a kill leaves it behind.
 */
export async function spool(chunks: AsyncIterable<Uint8Array>, packedSize: number): Promise<Bytes> {
  const key = randomBytes(32);
  const flip = (start: number, data: Uint8Array): Buffer => {
    const counter = Buffer.alloc(AES_BLOCK);
    counter.writeUIntBE(Math.floor(start / AES_BLOCK), AES_BLOCK - 6, 6);
    const cipher = createCipheriv('aes-256-ctr', key, counter);
    cipher.update(Buffer.alloc(start % AES_BLOCK));
    return cipher.update(data);
  };
  const path = join(tmpdir(), `holdall-${randomBytes(12).toString('hex')}`);
  const file = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
    let size = 0;
    for await (const chunk of chunks) {
      checkUnpackedSize(size + chunk.length, packedSize);
      await file.writeFile(flip(size, chunk));
      size += chunk.length;
    }
    return bytesOf(file, size, flip);
  } catch (error) {
    await file.close();
    throw error;
  }
}

interface Window {
  start: number;
  data: Buffer;
}

function covers(window: Window, start: number, length: number): boolean {
  return start >= window.start && start + length <= window.start + window.data.length;
}

/**
 * Reads ahead, since an archive's headers and small files lie side by side. It keeps two places,
 * as listing a zip goes to and fro between its directory and its entries.
 */
function bytesOf(
  file: FileHandle,
  size: number,
  decode = (_: number, data: Buffer) => data,
): Bytes {
  let ahead: Window = { start: 0, data: Buffer.alloc(0) };
  let earlier = ahead;
  return {
    size,
    close: () => file.close(),
    async read(start, length) {
      if (!(start >= 0 && start < size)) {
        return Buffer.alloc(0);
      }
      if (!covers(ahead, start, length)) {
        [ahead, earlier] = [earlier, ahead];
      }
      if (!covers(ahead, start, length)) {
        const room = Buffer.alloc(Math.min(Math.max(length, CHUNK_BYTES), size - start));
        const { bytesRead } = await file.read(room, 0, room.length, start);
        ahead = { start, data: decode(start, room.subarray(0, bytesRead)) };
      }
      return ahead.data.subarray(start - ahead.start, start - ahead.start + length);
    },
  };
}
