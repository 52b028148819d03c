import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { MAX_REQUEST_BYTES } from '../pcp/limits.ts';
import { UsageError } from './failure.ts';
import { say } from './output.ts';

/** What Windows-1252 has at 0x80 to 0x9F. Some Node releases decode that range as Latin-1. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Control characters that no text file holds. Tabs, line ends and a log's escapes may occur. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const BINARY = /[\x00-\x06\x0e-\x1a\x1c-\x1f]/;

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'does not exist. Check the path',
  EISDIR: 'is a folder. Name a file in it',
  EACCES: 'may not be read. Check its permissions',
};

/** A file's text, or without a file or with "-" the standard input's. Lines end in "\n". */
export async function readText(file: string | undefined): Promise<string> {
  const isStdin = file === undefined || file === '-';
  if (isStdin && process.stdin.isTTY) {
    say(`Type the text, then press Ctrl+${process.platform === 'win32' ? 'Z and Enter' : 'D'}.`);
  }
  const name = isStdin ? 'the input' : file;
  const bytes = await readAll(isStdin ? process.stdin : createReadStream(file), name);
  // Old Windows tools end a file with Ctrl+Z.
  const text = decode(bytes, name)?.replace(/^\uFEFF+/, '');
  const content = text?.endsWith('\x1a') ? text.slice(0, -1) : text;
  if (content === undefined || BINARY.test(content) || content.startsWith('%PDF-')) {
    throw new UsageError(
      `${name} is not plain text: it holds binary data, such as NUL bytes. Save it as UTF-8 text.`,
    );
  }
  return content.replace(/\r+\n|\r/g, '\n');
}

export function parseJsonObject(text: string, name: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new UsageError(`${name} is not JSON: ${(cause as Error).message}. Correct it there.`);
  }
  if (!isJsonObject(value)) {
    throw new UsageError(`${name} must be a JSON object, in { and }.`);
  }
  return value;
}

async function readAll(stream: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of stream) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > MAX_REQUEST_BYTES) {
        break;
      }
    }
  } catch (cause) {
    const { code = '' } = cause as NodeJS.ErrnoException;
    throw new UsageError(`${name} ${READ_FAILURES[code] ?? `cannot be read (${code})`}.`);
  }
  if (length > MAX_REQUEST_BYTES) {
    throw new UsageError(`${name} is over ${MAX_REQUEST_BYTES} bytes. Split it into parts.`);
  }
  return Buffer.concat(chunks);
}

function decode(bytes: Buffer, name: string): string | undefined {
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
    throw new UsageError(`${name} mixes encodings. Save it as UTF-8, and try again.`);
  }
  return decodeWindows1252(bytes, name);
}

/** By its byte-order mark, or else by the zero half that each Latin letter has. */
function utf16Encoding(bytes: Buffer): string | undefined {
  const mark = bytes.toString('hex', 0, 2);
  const pairs = bytes.length / 2;
  const zerosAt = (half: number) =>
    bytes.filter((byte, at) => byte === 0 && at % 2 === half).length;
  if (mark === 'fffe' || (mark !== 'feff' && zerosAt(1) > pairs / 2)) {
    return 'utf-16le';
  }
  return mark === 'feff' || zerosAt(0) > pairs / 2 ? 'utf-16be' : undefined;
}

function decodeWindows1252(bytes: Buffer, name: string): string | undefined {
  const text = bytes
    .toString('latin1')
    .replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 0x80));
  if (BINARY.test(text)) {
    return undefined;
  }
  // Western text has no long runs of accented letters: Cyrillic or Greek in its code page does.
  if (/[\x80-\x9f]|[\xc0-\xff]{4}/.test(text)) {
    throw new UsageError(`${name} is in an unknown encoding. Save it as UTF-8, and try again.`);
  }
  return text;
}
