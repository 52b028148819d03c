import mammoth from 'mammoth';
import { Unreadable } from '../../import/unreadable.ts';
import { openNested } from '../../source/open-source.ts';
import type { SourceFile } from '../../source/source.ts';
import { textOfHtml } from './html.ts';

const withoutImages = mammoth.images.imgElement(async () => ({ src: '' }));

export async function readDocx(buffer: Buffer, file: SourceFile): Promise<{ text: string }> {
  // It is a zip, and mammoth would unpack one of any size.
  await (await openNested(file)).close();
  const { value } = await mammoth
    .convertToHtml({ buffer }, { convertImage: withoutImages, externalFileAccess: false })
    .catch(() => {
      throw new Unreadable('is damaged, locked with a password, or in an older Word format');
    });
  return { text: textOfHtml(value) };
}
