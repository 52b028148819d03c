import type { Oversight } from '../../access/progress.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { ArchiveKeys } from '../archive/archive-file.ts';
import { openArchive } from '../archive/open-archive.ts';
import { contentsOfArchive, isPcpArchive } from '../formats/pcp.ts';
import { openSource } from '../source/open-source.ts';
import { type Contents, sortByFormat } from './detect.ts';

/** Finds out what a file or folder holds. Throws for an archive that fails a check. */
export async function openImport(
  path: string,
  keys: ArchiveKeys = {},
  oversight: Oversight = {},
): Promise<Contents & { close(): Promise<void> }> {
  const source = await openSource(path, keys);
  try {
    const contents = (await isPcpArchive(source))
      ? contentsOfArchive(await openArchive(source, keys, oversight))
      : await sortByFormat(source);
    if (contents.formats.length === 0) {
      const advice = 'Holdall reads PCP archives, exports of assistants, Markdown and documents';
      const found = contents.notes.join(' ') || 'It has no files.';
      throw new PcpError('unsupported', `there is nothing to import. ${found} ${advice}`);
    }
    return { ...contents, close: () => source.close() };
  } catch (error) {
    await source.close();
    throw error;
  }
}
