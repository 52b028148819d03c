import mammoth from 'mammoth';
import { Unreadable } from '../../import/unreadable.ts';
import { textOfHtml } from './html.ts';

const withoutImages = mammoth.images.imgElement(async () => ({ src: '' }));

export async function readDocx(buffer: Buffer): Promise<{ text: string }> {
  const { value } = await mammoth
    .convertToHtml({ buffer }, { convertImage: withoutImages, externalFileAccess: false })
    .catch(() => {
      throw new Unreadable('is damaged, locked with a password, or in an older Word format');
    });
  return { text: textOfHtml(value) };
}
