import { isUtf8 } from 'node:buffer';
import { Unreadable } from './unreadable.ts';

/** What Windows-1252 has at 0x80 to 0x9F. Some Node releases decode that range as Latin-1. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Control characters that no text file holds. Tabs, line ends and a log's escapes may occur. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const BINARY = /[\x00-\x06\x0e-\x1a\x1c-\x1f]/;

/** Text as people save it: UTF-8, UTF-16 or Windows-1252. It loses its mark, and lines end in "\n". */
export function decodeText(bytes: Buffer): string {
  const text = decode(bytes)?.replace(/^\uFEFF+/, '');
  // Old Windows tools end a file with Ctrl+Z.
  const content = text?.endsWith('\x1a') ? text.slice(0, -1) : text;
  if (content === undefined || BINARY.test(content) || content.startsWith('%PDF-')) {
    throw new Unreadable(
      'is not plain text: it holds binary data, such as NUL bytes. Save it as UTF-8 text',
    );
  }
  return content.replace(/\r{1,8}\n|\r/g, '\n');
}

function decode(bytes: Buffer): string | undefined {
  const wide = utf16Encoding(bytes);
  if (wide) {
    try {
      return new TextDecoder(wide, { fatal: true }).decode(bytes);
    } catch {
      return undefined;
    }
  }
  if (isUtf8(bytes)) {
    return bytes.toString();
  }
  if (/[^\p{ASCII}\uFFFD]/u.test(bytes.toString())) {
    throw new Unreadable('mixes encodings. Save it as UTF-8, and try again');
  }
  return decodeWindows1252(bytes);
}

/** By its byte-order mark, or else by the zero half that each Latin letter has. */
export function utf16Encoding(file: Buffer): string | undefined {
  const bytes = file.subarray(0, 64 * 1024);
  const mark = bytes.toString('hex', 0, 2);
  const pairs = bytes.length / 2;
  const zerosAt = (half: number) =>
    bytes.filter((byte, at) => byte === 0 && at % 2 === half).length;
  if (mark === 'fffe' || (mark !== 'feff' && zerosAt(1) > pairs / 2)) {
    return 'utf-16le';
  }
  return mark === 'feff' || zerosAt(0) > pairs / 2 ? 'utf-16be' : undefined;
}

function decodeWindows1252(bytes: Buffer): string | undefined {
  const text = bytes
    .toString('latin1')
    .replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 0x80));
  if (BINARY.test(text)) {
    return undefined;
  }
  // Western text has no long runs of accented letters: Cyrillic or Greek in its code page does.
  if (/[\x80-\x9f]|[\xc0-\xff]{4}/.test(text)) {
    throw new Unreadable('is in an unknown encoding. Save it as UTF-8, and try again');
  }
  return text;
}
