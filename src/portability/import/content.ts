import { buffer } from 'node:stream/consumers';
import { sha256Of } from '../../keys/sha256.ts';
import { isJsonObject } from '../../pcp/json.ts';
import type { SourceFile } from '../source/source.ts';
import { Unreadable } from './unreadable.ts';

export const MAX_DOCUMENT_BYTES = 100_000_000;

/** A whole file, for formats that cannot be streamed. */
export async function bytesOf(file: SourceFile): Promise<Buffer> {
  if (file.bytes > MAX_DOCUMENT_BYTES) {
    throw new Unreadable(`is over ${MAX_DOCUMENT_BYTES / 1e6} MB. Split it into parts`);
  }
  return buffer(file.open());
}

/** A file's first bytes, to judge its shape by. Empty if it cannot be read. */
export async function headOf(file: SourceFile, length: number): Promise<Buffer> {
  let head = Buffer.alloc(0);
  try {
    for await (const chunk of file.open()) {
      head = Buffer.concat([head, chunk]);
      if (head.length >= length) {
        break;
      }
    }
  } catch {
    // Whoever goes on to read the file reports why.
  }
  return head.subarray(0, length);
}

/** Of a JSON record in RFC 8785's form, so that spacing and the order of members do not count. */
export function sha256OfRecord(record: unknown): string {
  return sha256Of(canonical(record));
}

// The RFC takes its numbers, strings and sorting from JavaScript.
function canonical(value: unknown): string {
  if (Array.isArray(value)) {
    return `[${value.map(canonical).join(',')}]`;
  }
  if (isJsonObject(value)) {
    const names = Object.keys(value).filter((name) => value[name] !== undefined);
    const members = names.sort().map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`);
    return `{${members.join(',')}}`;
  }
  return JSON.stringify(value ?? null);
}

/** A dot-file, or a file in a dot-folder such as `.obsidian` or `.git`. */
export function isHidden(name: string): boolean {
  return /(^|\/)\./.test(name);
}
