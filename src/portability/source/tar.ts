import { pipeline, Readable } from 'node:stream';
import { extract } from 'tar-stream';
import { type Bytes, chunksOf } from './bytes.ts';
import { decodeName, safeName, sizedFile } from './entries.ts';
import { asDamage, unsafeEntry } from './faults.ts';
import { checkEntryCount, checkUnpackedSize } from './limits.ts';
import type { SourceFile } from './source.ts';

/** What tar-stream gives, some of it beyond its declared types. */
interface Header {
  name: string;
  type: string | null;
  size: number;
  mtime: Date;
  byteOffset: number;
  pax?: { path?: string } | null;
}

export async function listTar(bytes: Bytes): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  const entries = extract({ filenameEncoding: 'latin1' } as Parameters<typeof extract>[0]);
  // A failure reaches the loop below.
  pipeline(Readable.from(chunksOf(bytes)), entries as unknown as NodeJS.WritableStream, () => {});
  let count = 0;
  try {
    for await (const entry of entries) {
      const { type, size, mtime, byteOffset, ...named } = entry.header as unknown as Header;
      count += 1;
      checkEntryCount(count);
      checkUnpackedSize(byteOffset + size);
      const given = named.pax?.path || decodeName(Buffer.from(named.name, 'latin1'));
      const name = safeName(given, type === 'directory');
      if (type === 'file') {
        const facts = { name, bytes: size, modified: mtime.getTime() || undefined };
        files.push(sizedFile(facts, () => chunksOf(bytes, byteOffset, byteOffset + size)));
      } else if (type !== 'directory') {
        throw unsafeEntry(name, 'is a link or a device');
      }
      entry.resume();
    }
  } catch (error) {
    throw asDamage('the tar file', error);
  }
  return files;
}
