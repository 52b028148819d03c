import { extractText, getDocumentProxy } from 'unpdf';
import { Unreadable } from '../../import/unreadable.ts';

export async function readPdf(bytes: Buffer): Promise<{ text: string }> {
  // PDF.js takes the array over, and would print its warnings among the results.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    isEvalSupported: false,
    verbosity: 0,
  }).catch((cause: Error) => {
    throw new Unreadable(
      cause.name === 'PasswordException'
        ? 'is locked with a password. Save a copy without one'
        : 'is damaged, or is no PDF',
    );
  });
  try {
    const pages = (await extractText(pdf)).text.map((page) => page.replaceAll('\0', '').trim());
    if (!pages.some(Boolean)) {
      throw new Unreadable('has no text: it seems to be a scan. Run text recognition (OCR) on it');
    }
    return { text: `${pages.filter(Boolean).join('\n\n')}\n` };
  } finally {
    await pdf.destroy();
  }
}
