import { extractText, getDocumentProxy } from 'unpdf';
import { Unreadable } from '../../import/unreadable.ts';

const NEEDS_CMAP =
  'has Chinese, Japanese or Korean text in a font that cannot be read. Print it to a new PDF';

export async function readPdf(bytes: Buffer): Promise<{ text: string; note?: string }> {
  let needsCMap = false;
  /** Without Adobe's tables of characters, PDF.js silently drops the text that needs one. */
  class BinaryDataFactory {
    async fetch({ kind }: { kind: string }): Promise<never> {
      needsCMap ||= kind === 'cMapUrl';
      throw new Error('Holdall carries no such data');
    }
  }
  // PDF.js takes the array over, and would print its warnings among the results.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    isEvalSupported: false,
    verbosity: 0,
    useWorkerFetch: false,
    BinaryDataFactory,
  }).catch((cause: Error) => {
    throw new Unreadable(
      cause.name === 'PasswordException'
        ? 'is locked with a password. Save a copy without one'
        : 'is damaged, or is no PDF',
    );
  });
  try {
    const pages = (await extractText(pdf)).text.map((page) => page.replaceAll('\0', '').trim());
    const read = pages.filter(Boolean);
    if (read.length === 0) {
      const scan = 'has no text: it seems to be a scan. Run text recognition (OCR) on it';
      throw new Unreadable(needsCMap ? NEEDS_CMAP : scan);
    }
    const blank = pages.length - read.length;
    const gaps = blank > 0 ? `has no text on ${blank} of its ${pages.length} pages` : undefined;
    return { text: `${read.join('\n\n')}\n`, note: needsCMap ? NEEDS_CMAP : gaps };
  } finally {
    await pdf.destroy();
  }
}
