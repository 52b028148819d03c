import { createHash } from 'node:crypto';
import { PcpError } from '../../pcp/errors.ts';
import type { ManifestFile } from '../../pcp/manifest.ts';
import { type AgeKeys, decryptAge } from '../source/age.ts';
import { quoted } from '../source/faults.ts';
import type { SourceFile } from '../source/source.ts';
import { decryptJwe, type FileKey } from './file-keys.ts';

const MIB = 2 ** 20;
/** Sixteen times our own limit on a page, since another server may have allowed more. */
const MAX_DOCUMENT_BYTES = 16 * MIB;
const MAX_JWE_BYTES = 256 * MIB;

export interface ArchiveKeys extends AgeKeys {
  fileKeys?: readonly FileKey[];
}

/** A file that the manifest lists. Every reading checks its hash anew, as a folder can change. */
export class ArchiveFile {
  /** Its path without the suffix of its encryption. */
  readonly name: string;
  /** Why it could not be decrypted, once the archive is checked. */
  locked: PcpError | undefined;

  constructor(
    readonly entry: ManifestFile,
    private readonly file: SourceFile,
    private readonly keys: ArchiveKeys,
  ) {
    this.name = entry.encryption ? entry.path.replace(/\.[^./]+$/, '') : entry.path;
  }

  /** As it lies in the archive. Throws at the end if the hash is another. */
  async *stored(): AsyncGenerator<Buffer> {
    const hash = createHash('sha256');
    for await (const chunk of this.file.open()) {
      hash.update(chunk);
      yield chunk;
    }
    if (hash.digest('hex') !== this.entry.sha256) {
      const problem = "does not match the manifest's hash: it was changed or damaged";
      throw new PcpError('invalid_input', `${quoted(this.entry.path)} ${problem}`);
    }
  }

  async *plaintext(): AsyncGenerator<Uint8Array> {
    const { path, encryption } = this.entry;
    if (!encryption) {
      yield* this.stored();
    } else if (encryption.scheme === 'jwe') {
      const jwe = await gather(this.stored(), path, MAX_JWE_BYTES);
      yield await decryptJwe(jwe, path, this.keys.fileKeys ?? []);
    } else if (encryption.scheme === 'age') {
      const head = await this.#firstChunk();
      yield* decryptAge(this.stored(), { head, what: quoted(path), keys: this.keys });
    } else {
      const scheme = quoted(encryption.scheme);
      throw new PcpError(
        'unsupported',
        `${quoted(path)} uses ${scheme}; Holdall opens age and jwe`,
      );
    }
  }

  /** The whole plaintext of a page or another document. */
  read(limit = MAX_DOCUMENT_BYTES): Promise<Buffer> {
    return gather(this.plaintext(), this.entry.path, limit);
  }

  async #firstChunk(): Promise<Buffer> {
    for await (const chunk of this.file.open()) {
      return chunk.subarray(0, 512);
    }
    return Buffer.alloc(0);
  }
}

export async function gather(
  content: AsyncIterable<Uint8Array>,
  name: string,
  limit: number,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of content) {
    size += chunk.length;
    if (size > limit) {
      throw new PcpError('too_large', `${quoted(name)} holds more than ${limit / MIB} MiB`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
