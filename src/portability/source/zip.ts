import { isUtf8 } from 'node:buffer';
import { crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import yauzl from 'yauzl';
import { PcpError } from '../../pcp/errors.ts';
import { type Bytes, chunksOf, decoded } from './bytes.ts';
import { safeName, sizedFile } from './entries.ts';
import { asDamage, quoted, unsafeEntry } from './faults.ts';
import { checkEntryCount, checkUnpackedSize } from './limits.ts';
import type { SourceFile } from './source.ts';

const UTF8_NAME = 0x800;
const [STORED, DEFLATED] = [0, 8];
const UNIX = { kind: 0o170000, file: 0o100000, folder: 0o040000 };
/** Below this, setting up a stream costs more than inflating. */
const SMALL_BYTES = 64 * 1024;

interface Packed {
  name: string;
  header: number;
  start: number;
  end: number;
  size: number;
  isDeflated: boolean;
  checksum: number;
}

export async function listZip(bytes: Bytes): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  const places: Packed[] = [];
  let unpacked = 0;
  try {
    const options = { autoClose: false, decodeStrings: false };
    const zip = await yauzl.fromRandomAccessReaderPromise(new Reader(bytes), bytes.size, options);
    checkEntryCount(zip.entryCount);
    for await (const entry of zip.eachEntry()) {
      const name = fileNameOf(entry);
      if (name === undefined) {
        continue;
      }
      unpacked += entry.uncompressedSize;
      checkUnpackedSize(unpacked, bytes.size);
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const packed = {
        name,
        header: entry.relativeOffsetOfLocalHeader,
        start: fileDataStart,
        end: fileDataStart + entry.compressedSize,
        size: entry.uncompressedSize,
        isDeflated: entry.compressionMethod === DEFLATED,
        checksum: entry.crc32,
      };
      places.push(packed);
      const facts = { name, bytes: packed.size, modified: entry.getLastModDate().getTime() };
      files.push(sizedFile(facts, () => unpack(bytes, packed)));
    }
  } catch (error) {
    throw asDamage('the zip', error);
  }
  places.sort((a, b) => a.header - b.header);
  const overlapping = places.find(({ header }, at) => header < (places[at - 1]?.end ?? 0));
  if (overlapping) {
    throw unsafeEntry(overlapping.name, 'overlaps another entry, as in a decompression bomb');
  }
  return files;
}

/** Undefined for a folder. Throws for anything else that is no plain, readable file. */
function fileNameOf(entry: yauzl.Entry): string | undefined {
  // macOS writes UTF-8 without saying so. Other unmarked names are read as code page 437.
  const flags = isUtf8(entry.fileNameRaw) ? UTF8_NAME : entry.generalPurposeBitFlag;
  const given = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, true);
  const kind = (entry.externalFileAttributes >>> 16) & UNIX.kind;
  const isFolder = given.endsWith('/') || kind === UNIX.folder;
  const name = safeName(given, isFolder);
  if (![0, UNIX.file, UNIX.folder].includes(kind)) {
    throw unsafeEntry(name, 'is a link or a device');
  }
  if (entry.isEncrypted() || ![STORED, DEFLATED].includes(entry.compressionMethod)) {
    const problem = 'has a zip password or a rare compression; unpack the zip and give the folder';
    throw new PcpError('unsupported', `${quoted(name)} ${problem}`);
  }
  return isFolder ? undefined : name;
}

async function* unpack(bytes: Bytes, packed: Packed): AsyncGenerator<Buffer> {
  let checksum = 0;
  for await (const chunk of await contentOf(bytes, packed)) {
    // On Node 20 the checksum of an empty buffer can come out as zero, whatever went before.
    checksum = chunk.length > 0 ? crc32(chunk, checksum) : checksum;
    yield chunk;
  }
  if (checksum !== packed.checksum) {
    throw asDamage(quoted(packed.name));
  }
}

async function contentOf(bytes: Bytes, packed: Packed): Promise<AsyncIterable<Buffer> | Buffer[]> {
  const { start, end, size, isDeflated } = packed;
  if (!isDeflated || start === end) {
    return chunksOf(bytes, start, end);
  }
  if (Math.max(size, end - start) <= SMALL_BYTES) {
    return [inflateRawSync(await bytes.read(start, end - start), { maxOutputLength: size + 1 })];
  }
  return decoded(chunksOf(bytes, start, end), createInflateRaw());
}

class Reader extends yauzl.RandomAccessReader {
  constructor(private readonly bytes: Bytes) {
    super();
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ): void {
    this.bytes
      .read(position, length)
      .then((data) => done(null, data.copy(buffer, offset)))
      .catch(done);
  }
}
