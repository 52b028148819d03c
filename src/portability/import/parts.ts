import { holdsCredential } from '../../memory/credentials.ts';
import { pathOfPart, relationsOfPart, titleOfPart } from '../../memory/long-text.ts';
import { MAX_PAGE_BYTES } from '../../pcp/limits.ts';
import type { IncomingPage } from './format.ts';

/**
 * One page, or for a long text several that link back to the first. Pass `bodies` where the text
 * has better places to be cut than its paragraphs, such as a conversation's messages.
 */
export function inParts(page: IncomingPage, bodies = splitText(page.body)): IncomingPage[] {
  if (bodies.length === 1) {
    return [{ ...page, body: bodies[0] as string }];
  }
  const { original, fields, note, ...shared } = page;
  // The parts are one text, and the original holds all of it.
  const isSecret = !page.frontmatter.sensitivity && bodies.some(holdsCredential);
  const frontmatter = { ...page.frontmatter, ...(isSecret && { sensitivity: 'sensitive' }) };

  return bodies.map((body, index) => {
    const part = { index, count: bodies.length };
    if (index === 0) {
      return { ...page, frontmatter, body, part };
    }
    const title = titleOfPart(page.frontmatter.title, index);
    return below(page.path, { ...shared, frontmatter: { ...frontmatter, title }, body, part });
  });
}

/** A later part, placed under a first one at `path` and linked to the part before it. */
export function below<Page extends IncomingPage>(path: string, page: Page): Page {
  const index = page.part?.index ?? 0;
  const relations = relationsOfPart(path, index);
  return {
    ...page,
    path: pathOfPart(path, index),
    frontmatter: { ...page.frontmatter, relations },
  };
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
