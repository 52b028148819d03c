import type { Oversight } from '../../access/progress.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { ArchiveKeys } from '../archive/archive-file.ts';
import { openArchive } from '../archive/open-archive.ts';
import { contentsOfArchive, isPcpArchive } from '../formats/pcp.ts';
import { type Named, openSource, openStream } from '../source/open-source.ts';
import type { Source } from '../source/source.ts';
import { type Contents, sortByFormat } from './detect.ts';
import { withInnerZips } from './inner-zips.ts';

type Opened = Contents & Pick<Source, 'close'>;

/** Finds out what a file or folder holds. Throws for an archive that fails a check. */
export async function openImport(
  path: string,
  keys: ArchiveKeys = {},
  oversight: Oversight = {},
): Promise<Opened> {
  return contentsOf(await openSource(path, keys), keys, oversight);
}

export async function openUpload(
  content: AsyncIterable<Uint8Array>,
  named: Named,
  keys: ArchiveKeys,
  oversight: Oversight,
): Promise<Opened> {
  return contentsOf(await openStream(content, named, keys), keys, oversight);
}

async function contentsOf(given: Source, keys: ArchiveKeys, oversight: Oversight): Promise<Opened> {
  const isArchive = await isPcpArchive(given);
  const source = isArchive ? given : await withInnerZips(given);
  try {
    const contents = isArchive
      ? await contentsOfArchive(await openArchive(source, keys, oversight))
      : await sortByFormat(source);
    if (contents.formats.length === 0) {
      const advice = 'Holdall reads PCP archives, exports of assistants, Markdown and documents';
      const found = contents.notes.join(' ') || 'It has no files.';
      throw new PcpError('invalid_input', `there is nothing to import. ${found} ${advice}`);
    }
    return { ...contents, close: () => source.close() };
  } catch (error) {
    await source.close();
    throw error;
  }
}
