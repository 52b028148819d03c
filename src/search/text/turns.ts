/** What may come before a speaker: list and quote marks, and times or ids, bare or in brackets. */
const LEAD = String.raw`(?:[-*>_ \t]|[\[(][^\])\n]{1,60}[\])]:?|(?=\S*\d)\S{1,25} |[AP]M )`;
const WORD = String.raw`\p{L}[\p{L}\p{M}.'’-]{0,24}`;
const ASIDE = String.raw`(?: ?[\[(][^\])\n]{1,60}[\])])?`;
const COLON = String.raw`(?::[*_]{0,2}(?:\s|$)|：)`;
const LABEL = new RegExp(
  `^${LEAD}{0,8}?(${WORD}(?: ${WORD}){0,2})[*_]{0,2}${ASIDE}[*_]{0,2}${COLON}`,
  'u',
);
const MAX_LABEL_LENGTH = 160;
const MIN_TURNS = 4;

const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])/;
const MIN_SENTENCE_LENGTH = 16;

export interface Turn {
  /** Where its first line starts in the body. */
  start: number;
  speaker: string;
}

function labelOf(text: string): RegExpExecArray | null {
  const opening = text.slice(0, MAX_LABEL_LENGTH);
  return /[:：]/.test(opening) ? LABEL.exec(opening) : null;
}

/**
 * The turns of a transcript, or of a page in a session that opens with a speaker. Otherwise none.
 * A turn starts with a line such as "Noor: …" or "[09:30] **Noor:** …".
 */
export function turnsOf(body: string, isInSession: boolean): Turn[] {
  const lines = labelledLinesOf(body);
  if (isTranscript(lines)) {
    return lines;
  }
  return isInSession && lines[0]?.start === 0 ? lines : [];
}

function labelledLinesOf(body: string): Turn[] {
  return [...body.matchAll(/^.*[:：]/gm)].flatMap(({ index, 0: line }) => {
    const speaker = labelOf(body.slice(index, index + line.length + 3))?.[1];
    return speaker ? { start: index, speaker } : [];
  });
}

/** In a transcript the same few labels keep coming back. In a form or a glossary they do not. */
function isTranscript(turns: readonly Turn[]): boolean {
  const speakers = new Set(turns.map(({ speaker }) => speaker)).size;
  return turns.length >= MIN_TURNS && speakers > 1 && speakers <= turns.length / 2;
}

/** The sentences of a passage that is somebody's turn, without its label. Otherwise none. */
export function spokenSentencesOf(passage: string): string[] {
  const label = labelOf(passage);
  const said = label ? passage.slice(label[0].length).trim() : '';
  return said.split(SENTENCE_END).filter(({ length }) => length >= MIN_SENTENCE_LENGTH);
}
