import { pathOfPart } from '../../memory/conversation/parts.ts';
import { holdsCredential } from '../../memory/credentials.ts';
import { MAX_PAGE_BYTES } from '../../pcp/limits.ts';
import type { IncomingPage } from './format.ts';

/**
 * One page, or for a long text several that link back to the first. Pass `bodies` where the text
 * has better places to be cut than its paragraphs, such as a conversation's messages.
 */
export function inParts(page: IncomingPage, bodies = splitText(page.body)): IncomingPage[] {
  const { original, fields, note, ...shared } = page;
  const { relations: _, ...common } = page.frontmatter;
  // The parts are one text, and the original holds all of it.
  const isSecret = !common.sensitivity && bodies.length > 1 && bodies.some(holdsCredential);
  const hidden = isSecret && { sensitivity: 'sensitive' };

  return bodies.map((body, index) => {
    if (index === 0) {
      return { ...page, frontmatter: { ...page.frontmatter, ...hidden }, body };
    }
    const title = `${String(common.title).slice(0, 280).toWellFormed()} (part ${index + 1})`;
    const relations = [{ rel: 'holdall:continues', target: pathOfPart(page.path, index - 1) }];
    const frontmatter = { ...common, ...hidden, title, relations };
    return { ...shared, path: pathOfPart(page.path, index), frontmatter, body };
  });
}

/** Pieces that each fit a page and join to the text. They end at a paragraph where one is near. */
export function splitText(text: string, limit = MAX_PAGE_BYTES): string[] {
  const bytes = Buffer.from(text);
  const pieces: string[] = [];
  let start = 0;
  while (bytes.length - start > limit) {
    const length = lengthOfPiece(bytes.subarray(start), limit);
    pieces.push(bytes.toString('utf8', start, start + length));
    start += length;
  }
  return [...pieces, bytes.toString('utf8', start)];
}

function lengthOfPiece(bytes: Buffer, limit: number): number {
  for (const mark of ['\n\n', '\n', ' ']) {
    const at = bytes.subarray(0, limit).lastIndexOf(mark);
    if (at > limit / 2) {
      return at + mark.length;
    }
  }
  let length = limit;
  // Bytes of the form 10xxxxxx continue a character.
  while (bytes.readUInt8(length) >> 6 === 0b10) {
    length -= 1;
  }
  return length;
}
