/** One turn of a conversation. */
export interface Message {
  speaker: string;
  text: string;
  /** A date or an RFC 3339 time. */
  at?: string;
}

/** Short enough that a block fits a page in any script. */
const BLOCK_CHARACTERS = 200_000;

const LINE_BREAK = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;
const HEADING = /^### (?<speaker>[^·]+?)(?: · (?<at>\d\S*))?(?<continued> · continued)?$/;
/** A turn's heading and first quotation mark, or a heading at which the text was cut off. */
const TURN_OPENING = /^### (?:.*\r?\n\r?\n> ?|.* · .*\s*(?![\s\S]))/gm;

/** A message as it will read back from a page. */
export function normalize({ speaker, text, at }: Message): Message {
  const name = speaker.replace(/[\s\p{Cc}·]+/gu, ' ').trim();
  return {
    speaker: name.toWellFormed() || 'unknown',
    text: text.toWellFormed().replace(LINE_BREAK, '\n').trimEnd(),
    ...(at && { at }),
  };
}

/**
 * A heading that names the speaker, then the text as a quotation. Every line is quoted, so no text
 * can pass for a heading. A very long message gives several blocks.
 */
export function blocksOf(message: Message): string[] {
  const { speaker, text, at } = normalize(message);
  return piecesOf(text).map((piece, index) => {
    const heading = [speaker, at, index > 0 && 'continued'].filter(Boolean).join(' · ');
    const lines = piece.split('\n').map((line) => (line ? `> ${line}` : '>'));
    return `### ${heading}\n\n${lines.join('\n')}\n\n`;
  });
}

function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  do {
    const cut = text.slice(start, start + BLOCK_CHARACTERS);
    const piece = cut.isWellFormed() ? cut : cut.slice(0, -1);
    pieces.push(piece);
    start += piece.length;
  } while (start < text.length);
  return pieces;
}

/** The messages in a page, or in several joined in order. What a person wrote around them is skipped. */
export function parseMessages(body: string): Message[] {
  const messages: Message[] = [];
  let separator = '';
  for (const line of body.split(/\r?\n/)) {
    const { speaker, at, continued } = HEADING.exec(line)?.groups ?? {};
    const last = messages.at(-1);
    if (speaker !== undefined) {
      separator = '';
      if (!continued || !last) {
        messages.push({ speaker, text: '', ...(at && { at }) });
      }
    } else if (last && line.startsWith('>')) {
      last.text += separator + line.replace(/^> ?/, '');
      separator = '\n';
    }
  }
  return messages;
}

/** The opening of a page, without who spoke or when. */
export function withoutTurnHeadings(text: string): string {
  return text.replace(TURN_OPENING, '');
}

/** Deals blocks out to pages of `bytes`. The first, which may get none, holds `used` already. */
export function fillParts(blocks: readonly string[], bytes: number, used = 0): string[] {
  const parts: string[] = [];
  let part = '';
  let size = used;
  for (const block of blocks) {
    const blockSize = Buffer.byteLength(block);
    if (size + blockSize > bytes) {
      parts.push(part);
      part = '';
      size = 0;
    }
    part += block;
    size += blockSize;
  }
  return [...parts, part];
}
