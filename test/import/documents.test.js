import { expect, it, onTestFinished } from 'vitest';
import { readPdf } from '../../src/portability/formats/documents/pdf.ts';
import { DocumentReader } from '../../src/portability/formats/documents/reader.ts';
import { pdfOf } from './samples.js';

const html = (text) => ({ kind: 'html', bytes: Buffer.from(text) });

it('gives up a document that takes too much time or memory, and reads the next', async () => {
  const limits = { heapMb: 24, ms: 1 };
  const reader = new DocumentReader(limits);
  onTestFinished(() => reader.close());

  await expect(reader.read(html('Slow'))).rejects.toThrow(/too much time or memory/);
  limits.ms = 60_000;
  await expect(reader.read(html('<p>a'.repeat(2e6)))).rejects.toThrow(/too much time or memory/);
  expect((await reader.read(html('<p>Fine'))).text).toBe('Fine\n');
});

it('does not take a PDF whose font it cannot read for a scan', async () => {
  const cid = '<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor<<>>>>';
  const font = `/Type0/Encoding/UniGB-UCS2-H/DescendantFonts[${cid}]`;
  const pdf = Buffer.from(String(pdfOf('gm]')).replace('/Type1', font));
  await expect(readPdf(pdf)).rejects.toThrow(/in a font that cannot be read/);
});
