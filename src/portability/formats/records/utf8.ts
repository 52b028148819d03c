import { isUtf8 } from 'node:buffer';
import { headOf, MAX_DOCUMENT_BYTES } from '../../import/content.ts';
import { decodeText, utf16Encoding } from '../../import/text.ts';
import { Unreadable } from '../../import/unreadable.ts';
import type { SourceFile } from '../../source/source.ts';

const MARK_BYTES = 64;

/** The start of a file, to judge its shape by. What cannot be decoded does not matter here. */
export async function headText(file: SourceFile, length: number): Promise<string> {
  const head = await headOf(file, length);
  return new TextDecoder(utf16Encoding(head.subarray(0, MARK_BYTES))).decode(head);
}

/** A file of any size as UTF-8, in pieces that hold whole characters. It may keep its mark. */
export async function* utf8Of(file: SourceFile): AsyncGenerator<Buffer> {
  const wide = utf16Encoding(await headOf(file, MARK_BYTES));
  if (wide) {
    const decoder = new TextDecoder(wide);
    for await (const chunk of file.open()) {
      yield Buffer.from(decoder.decode(chunk, { stream: true }));
    }
    return;
  }
  for await (const piece of cutAfter(file.open(), (byte) => byte < 0x80)) {
    // Only a file that was cut short ends outside ASCII, and its reader says so.
    const isCutShort = piece.readUInt8(piece.length - 1) >= 0x80;
    yield isCutShort || isUtf8(piece) ? piece : Buffer.from(decodeText(piece));
  }
}

/** The same bytes, in pieces that each end in such a byte, except perhaps the last. */
export async function* cutAfter(
  chunks: AsyncIterable<Buffer>,
  isEnd: (byte: number) => boolean,
): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const chunk of chunks) {
    const end = chunk.findLastIndex(isEnd) + 1;
    if (end > 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
      heldBytes = 0;
    }
    held.push(chunk.subarray(end));
    heldBytes += chunk.length - end;
    checkRecordSize(heldBytes);
  }
  if (heldBytes > 0) {
    yield Buffer.concat(held);
  }
}

export function checkRecordSize(bytes: number): void {
  if (bytes > MAX_DOCUMENT_BYTES) {
    throw new Unreadable(`has a record of over ${MAX_DOCUMENT_BYTES / 1e6} MB. Take it out`);
  }
}
