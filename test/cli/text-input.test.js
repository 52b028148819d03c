import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readText } from '../../src/cli/text-input.ts';
import { MAX_REQUEST_BYTES } from '../../src/pcp/limits.ts';
import { tempFolder } from '../support/places.js';

const TEXT = '# Café\n“Crème” costs 3 €\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');
const bytes = (text) => Buffer.from(text, 'latin1');

function read(content) {
  const file = join(tempFolder(), 'note.md');
  writeFileSync(file, content);
  return readText(file);
}

test.each([
  ['UTF-8', TEXT],
  ['UTF-8 with a byte-order mark', `\uFEFF${TEXT}`],
  ['CRLF', TEXT.replaceAll('\n', '\r\n')],
  ['CR alone', TEXT.replaceAll('\n', '\r')],
  ['a closing Ctrl+Z', `${TEXT}\x1a`],
  ['UTF-16 LE', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16 BE', utf16(`\uFEFF${TEXT}`).swap16()],
  ['UTF-16 without a mark', utf16(TEXT)],
  ['Windows-1252', bytes('# Caf\xe9\r\n\x93Cr\xe8me\x94 costs 3 \x80\r\n')],
])('a file in %s reads as the same text', async (_form, content) => {
  expect(await read(content)).toBe(TEXT);
});

test.each([
  ['an image', bytes('\x89PNG\r\n\x1a\n\0\0\0\rIHDR'), /not plain text/],
  ['a PDF', '%PDF-1.7\n1 0 obj\n', /not plain text/],
  ['UTF-16 that is cut short', utf16(`\uFEFF${TEXT}`).subarray(0, -1), /not plain text/],
  ['UTF-8 with a stray byte', Buffer.concat([Buffer.from(TEXT), bytes('\xe9')]), /mixes encodings/],
  ['Cyrillic in its code page', bytes('\xcf\xf0\xe8\xe2\xe5\xf2'), /unknown encoding/],
  ['too much', 'x'.repeat(MAX_REQUEST_BYTES + 1), /Split it/],
])('%s is refused, not misread', async (_kind, content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test('a missing file and a folder are named as such', async () => {
  await expect(readText(join(tempFolder(), 'none'))).rejects.toThrow(/does not exist/);
  await expect(readText(tempFolder())).rejects.toThrow(/is a folder/);
});
