import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileSize, type ModelFile } from './models.ts';

const STALL_MS = 60_000;
const ABANDONED_MS = 60 * 60_000;
const PARTIAL = '.partial';

export interface DownloadOptions {
  signal: AbortSignal;
  onBytes(count: number): void;
  /** How long the hub may stay silent. */
  stallMs?: number;
}

/**
 * Puts the file at its path whole and verified, or not at all. Each attempt writes a temporary
 * file of its own, so processes that race need no lock.
 */
export async function downloadFile(file: ModelFile, options: DownloadOptions): Promise<void> {
  const folder = dirname(file.path);
  await mkdir(folder, { recursive: true });
  await removeAbandoned(folder);

  const partial = `${file.path}.${randomUUID()}${PARTIAL}`;
  try {
    await saveVerified(file, partial, options);
    await rename(partial, file.path).catch((error) => {
      // Windows will not replace the copy that a faster process already has open.
      if (fileSize(file.path) !== file.bytes) {
        throw error;
      }
    });
  } finally {
    await rm(partial, { force: true });
  }
}

async function saveVerified(file: ModelFile, path: string, options: DownloadOptions) {
  const hash = createHash('sha256');
  const output = await open(path, 'wx');
  try {
    let received = 0;
    for await (const chunk of fetchChunks(file, options)) {
      hash.update(chunk);
      received += chunk.length;
      if (received > file.bytes) {
        break;
      }
      await output.appendFile(chunk);
      options.onBytes(chunk.length);
    }
    if (hash.digest('hex') !== file.sha256) {
      throw new Error(`what arrived as ${file.source} does not have the expected SHA-256`);
    }
    await output.sync();
  } finally {
    await output.close();
  }
}

async function* fetchChunks(file: ModelFile, { signal, stallMs = STALL_MS }: DownloadOptions) {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const request = new AbortController();
  const cancel = () => request.abort(signal.reason);
  const stall = setTimeout(
    () => request.abort(new Error(`the hub sent nothing for ${stallMs / 1000} seconds`)),
    stallMs,
  );
  signal.addEventListener('abort', cancel);
  try {
    signal.throwIfAborted();
    const response = await fetch(`${hub}/${file.source}`, { signal: request.signal });
    if (!response.ok || !response.body) {
      throw new Error(`the hub answered ${response.status} for ${file.source}`);
    }
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      stall.refresh();
      yield chunk;
    }
  } finally {
    clearTimeout(stall);
    signal.removeEventListener('abort', cancel);
    request.abort();
  }
}

/** A process that is killed while it downloads leaves its temporary file behind. */
async function removeAbandoned(folder: string) {
  const names = await readdir(folder);
  for (const name of names.filter((name) => name.endsWith(PARTIAL))) {
    const path = join(folder, name);
    const stats = await stat(path).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) {
      await rm(path, { force: true });
    }
  }
}
