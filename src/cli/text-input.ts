import { createReadStream } from 'node:fs';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { MAX_REQUEST_BYTES } from '../pcp/limits.ts';
import { decodeText } from '../portability/import/text.ts';
import { Unreadable } from '../portability/import/unreadable.ts';
import { UsageError } from './failure.ts';
import { say } from './output.ts';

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
  try {
    return decodeText(bytes);
  } catch (cause) {
    throw cause instanceof Unreadable ? new UsageError(`${name} ${cause.message}.`) : cause;
  }
}

export function parseJsonObject(text: string, name: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    const advice = `Write it as {"key": "value"}, in single quotes if it is an argument.`;
    throw new UsageError(`${name} is not JSON: ${(cause as Error).message}. ${advice}`);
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
