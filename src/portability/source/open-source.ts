import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { createGunzip } from 'node:zlib';
import { PcpError } from '../../pcp/errors.ts';
import { type AgeKeys, decryptAge, isAge } from './age.ts';
import { type Bytes, chunksOf, decoded, openBytes, spool } from './bytes.ts';
import { sizedFile, tidy } from './entries.ts';
import { asDamage, quoted } from './faults.ts';
import { listFolder } from './folder.ts';
import { checkUnpackedSize } from './limits.ts';
import type { Source, SourceFile } from './source.ts';
import { listTar } from './tar.ts';
import { listZip } from './zip.ts';

const HEAD_BYTES = 512;
/** Word and its kin keep one document as a zip, which is no archive of the person's files. */
const DOCUMENT_MARKS = ['[Content_Types].xml', 'mimetype'];

export type Named = Pick<SourceFile, 'name' | 'modified'>;

/** Opens a zip, a tar, a tar.gz, an age file, a folder or a lone file, going by its content. */
export async function openSource(path: string, keys: AgeKeys = {}): Promise<Source> {
  const name = basename(resolve(path));
  try {
    const stats = await stat(path);
    if (stats.isDirectory()) {
      return { name, ...(await listFolder(path)), close: async () => {} };
    }
    if (!stats.isFile()) {
      throw new PcpError('invalid_input', `${quoted(path)} is neither a file nor a folder`);
    }
    checkUnpackedSize(stats.size);
    return await sourceOf(await openBytes(path), { name, modified: stats.mtime.getTime() }, keys);
  } catch (error) {
    const { code, path: failed } = error as NodeJS.ErrnoException;
    if (failed !== path) {
      throw error;
    }
    const problem = code === 'ENOENT' ? 'does not exist' : `cannot be read (${code})`;
    throw new PcpError('not_found', `${quoted(path)} ${problem}`);
  }
}

/** Opens a zip or tar that lies inside another source, with the same checks. Close it too. */
export async function openNested(file: SourceFile): Promise<Source> {
  return sourceOf(await spool(file.open(), file.bytes), file, {});
}

/** Opens what arrives as a stream, such as an upload. */
export async function openStream(
  content: AsyncIterable<Uint8Array>,
  named: Named,
  keys: AgeKeys,
): Promise<Source> {
  return sourceOf(await spool(content, Number.POSITIVE_INFINITY), named, keys);
}

async function sourceOf(outer: Bytes, named: Named, keys: AgeKeys): Promise<Source> {
  let bytes = outer;
  const peel = async (chunks: AsyncIterable<Uint8Array>): Promise<void> => {
    const inner = await spool(chunks, outer.size);
    await bytes.close();
    bytes = inner;
  };
  const what = quoted(named.name);
  try {
    const head = await bytes.read(0, HEAD_BYTES);
    if (isAge(head)) {
      await peel(decryptAge(chunksOf(bytes), { head, what, keys }));
    }
    if ((await bytes.read(0, 3)).toString('hex') === '1f8b08') {
      await peel(decoded(chunksOf(bytes), createGunzip({ chunkSize: 2 ** 18 })));
    }
    const name = bytes === outer ? named.name : named.name.replace(/(\.gz)?(\.age)?$/i, '');
    const files = await filesOf(bytes, { name, modified: named.modified });
    return { name: named.name, files, passedOver: [], close: () => bytes.close() };
  } catch (error) {
    await bytes.close();
    throw asDamage(what, error);
  }
}

async function filesOf(bytes: Bytes, named: Named): Promise<SourceFile[]> {
  const head = await bytes.read(0, HEAD_BYTES);
  if (['504b0304', '504b0506'].includes(head.toString('hex', 0, 4))) {
    const files = await listZip(bytes);
    if (!files.some(({ name }) => DOCUMENT_MARKS.includes(name))) {
      return tidy(files);
    }
  } else if (
    ['ustar\0', 'ustar '].includes(head.toString('latin1', 257, 263)) &&
    head.includes(0)
  ) {
    return tidy(await listTar(bytes));
  }
  return [sizedFile({ ...named, bytes: bytes.size }, () => chunksOf(bytes))];
}
