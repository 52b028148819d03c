import { PcpError } from '../../pcp/errors.ts';
import { chatgpt } from '../formats/chatgpt/chatgpt.ts';
import { claude } from '../formats/claude/claude.ts';
import { checkUnpackedSize } from '../source/limits.ts';
import { openNested } from '../source/open-source.ts';
import type { Source, SourceFile } from '../source/source.ts';
import { isHidden } from './content.ts';

/**
 * Assistants' exports come as zips in a zip, or as several that the person saves in one folder.
 * Each of those stands for its files. Any other zip, such as one attached to a note, stays shut.
 */
export async function withInnerZips(outer: Source): Promise<Source> {
  const opened: Source[] = [];
  const files: SourceFile[][] = [];
  const passedOver = [...outer.passedOver];
  const close = async (): Promise<void> => {
    await Promise.all([outer, ...opened].map((source) => source.close()));
  };

  for (const file of outer.files) {
    try {
      const inner = /\.zip$/i.test(file.name) && !isHidden(file.name) && (await exportIn(file));
      if (inner) {
        opened.push(inner);
        checkUnpackedSize(sizeOf(opened));
      }
      const named = (each: SourceFile) => ({ ...each, name: `${file.name}/${each.name}` });
      files.push(inner ? inner.files.map(named) : [file]);
    } catch (error) {
      const reason = error instanceof PcpError ? error.message : 'it cannot be unpacked';
      passedOver.push({ name: file.name, reason });
    }
  }
  return { name: outer.name, files: files.flat(), passedOver, close };
}

async function exportIn(zip: SourceFile): Promise<Source | undefined> {
  const inner = await openNested(zip);
  for (const format of [chatgpt, claude]) {
    if ((await format.claim(inner.files)).length > 0) {
      return inner;
    }
  }
  await inner.close();
  return undefined;
}

function sizeOf(sources: readonly Source[]): number {
  return sources.flatMap(({ files }) => files).reduce((sum, { bytes }) => sum + bytes, 0);
}
