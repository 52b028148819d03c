import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { ArchiveFile } from './archive-files.ts';

export type ArchiveFormat = 'zip' | 'tar' | 'tar.gz';

const FILE_MODE = 0o600;

interface Packer {
  output: Readable;
  add(file: ArchiveFile): Promise<void>;
  finish(): Promise<void> | void;
}

/** Takes the next file only once the last has gone out, so a slow reader costs no memory. */
export async function* pack(
  files: AsyncIterable<ArchiveFile>,
  format: ArchiveFormat,
  date: Date,
): AsyncGenerator<Uint8Array> {
  const packer = await (format === 'zip' ? zipPacker(date) : tarPacker(date));
  const output = format === 'tar.gz' ? gzipped(packer.output) : packer.output;

  async function fill(): Promise<void> {
    for await (const file of files) {
      await packer.add(file);
    }
    await packer.finish();
  }

  fill().catch((error) => output.destroy(error));
  yield* output;
}

/** Not `compose`, whose streams throw uncaught when their reader gives up. */
function gzipped(plain: Readable): Readable {
  const gzip = createGzip();
  // A failure reaches whoever reads the last stream.
  pipeline(plain, gzip).catch(() => {});
  return gzip;
}

export function streamOf({ content }: ArchiveFile): Readable {
  return Readable.from(Buffer.isBuffer(content) ? [content] : content(), { objectMode: false });
}

async function zipPacker(date: Date): Promise<Packer> {
  const { PacedZip } = await import('./paced-zip.ts');
  const zip = new PacedZip();
  return {
    output: zip,
    add: (file) =>
      new Promise((resolve, reject) => {
        const { content, path: name } = file;
        const source = Buffer.isBuffer(content) ? content : streamOf(file).on('error', reject);
        zip.entry(source, { name, date, mode: FILE_MODE }, (error) =>
          error ? reject(error) : resolve(),
        );
      }),
    finish: () => zip.finishInSteps(),
  };
}

async function tarPacker(mtime: Date): Promise<Packer> {
  const tar = (await import('tar-stream')).pack();
  return {
    output: Readable.from(tar, { objectMode: false }),
    add: (file) =>
      pipeline(
        streamOf(file),
        tar.entry({ name: file.path, size: file.bytes, mtime, mode: FILE_MODE }),
      ),
    finish: () => tar.finalize(),
  };
}
