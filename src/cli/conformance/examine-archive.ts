import { stat } from 'node:fs/promises';
import type { ExaminedArchive, SoundArchive } from '../../conformance/options.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { ArchiveKeys } from '../../portability/archive/archive-file.ts';
import { parsePageFile } from '../../portability/archive/documents.ts';
import { SIGNATURE_PATH } from '../../portability/archive/layout.ts';
import { openArchive } from '../../portability/archive/open-archive.ts';
import { isAge } from '../../portability/source/age.ts';
import { openBytes } from '../../portability/source/bytes.ts';
import { openSource } from '../../portability/source/open-source.ts';
import type { Source } from '../../portability/source/source.ts';
import { type KeyOptions, readArchiveKeys } from '../archive-keys.ts';

/** Runs the checks of `holdall verify`, which the conformance checks cannot import. */
export async function examineArchive(file: string, options: KeyOptions): Promise<ExaminedArchive> {
  const keys = await readArchiveKeys(options);
  const stats = await stat(file).catch(() => undefined);
  const isFolder = stats?.isDirectory() === true;
  const isEnveloped = stats?.isFile() === true && (await startsAsAge(file));
  let source: Source | undefined;
  try {
    source = await openSource(file, keys);
    if (source.files[0]?.wrapper && !isFolder) {
      return { faultyIn: 'packing', problem: 'its files lie inside a wrapper folder' };
    }
    return { ...(await readContents(source, keys)), isFolder, isEnveloped };
  } catch (error) {
    // A missing file or key is the user's to mend, and says nothing about the server.
    const mayBeKey = isEnveloped && !source;
    if (!(error instanceof PcpError) || error.code !== 'invalid_input' || mayBeKey) {
      throw error;
    }
    return { faultyIn: source ? 'contents' : 'packing', problem: error.message };
  } finally {
    await source?.close();
  }
}

async function startsAsAge(file: string): Promise<boolean> {
  const bytes = await openBytes(file);
  return isAge(await bytes.read(0, 512).finally(() => bytes.close()));
}

async function readContents(
  source: Source,
  keys: ArchiveKeys,
): Promise<Pick<SoundArchive, 'manifest' | 'descriptor' | 'pages' | 'isPartlyLocked'>> {
  const archive = await openArchive(source, keys);
  // Holdall imports such an archive, but the specification makes no exception for it.
  if (!archive.file(SIGNATURE_PATH) && source.files.some(({ name }) => name === SIGNATURE_PATH)) {
    throw new PcpError('invalid_input', `${SIGNATURE_PATH} is not listed in the manifest`);
  }
  const pages = [];
  for (const { path, file } of archive.pages.filter(({ file }) => !file.locked)) {
    pages.push({ path, frontmatter: parsePageFile(await file.read()).frontmatter });
  }
  const { manifest, descriptor, files } = archive;
  return { manifest, descriptor, pages, isPartlyLocked: files.some(({ locked }) => locked) };
}
