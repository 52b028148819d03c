const BRACKETED = String.raw`[\[(][^\])\n]{1,60}[\])]`;
/** A piece of a bare date, time or id: "09:30", "pm", or words before a number, as in "Monday, May 8". */
const STAMP = String.raw`(?:(?=\S*\d)\S{1,25} |[APap][Mm] |(?:\p{L}{2,12}, )?\p{L}{1,12}[.,]? (?=\d))`;
/** What may come before a speaker. */
const LEAD = String.raw`(?:[-*>_ \t]|${BRACKETED}:?|${STAMP})`;
const WORD = String.raw`\p{L}[\p{L}\p{M}.'’-]{0,24}`;
const ASIDE = `(?: ?${BRACKETED})?`;
const COLON = String.raw`(?::[*_]{0,2}(?:\s|$)|：)`;
const LABEL = new RegExp(
  `^${LEAD}{0,10}?(${WORD}(?: ${WORD}){0,2})[*_]{0,2}${ASIDE}[*_]{0,2}${COLON}`,
  'u',
);
/** As Holdall saves conversations: a heading that names the speaker, then a quotation. */
const HEADING = /^### ([^·\n]{1,60}?)(?: · [^\n]{1,60})?\r?\n\r?\n>/;
const MAX_LABEL_LENGTH = 160;
const MIN_TURNS = 4;

const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])/;
const MIN_SENTENCE_LENGTH = 16;
/** Bounds what one turn costs to embed and to hold. */
const MAX_SENTENCES = 8;

export interface Turn {
  /** Where its first line starts in the body. */
  start: number;
  speaker: string;
}

/**
 * The turns of a transcript, or of a page in a session that opens with a speaker. Otherwise none.
 * A turn starts with a line such as "Noor: …" or "[09:30] **Noor:** …", or with a heading.
 */
export function turnsOf(body: string, isInSession: boolean): Turn[] {
  const headed = findTurns(body, /^### /gm, HEADING);
  const turns = isTranscript(headed) ? headed : findTurns(body, /^.*[:：]/gm, LABEL);
  const opensWithTurn = turns[0] !== undefined && turns[0].start <= body.search(/\S/);
  return isTranscript(turns) || (isInSession && opensWithTurn) ? turns : [];
}

/** `candidates` is cheap, and spares most lines the `opening`. */
function findTurns(body: string, candidates: RegExp, opening: RegExp): Turn[] {
  return [...body.matchAll(candidates)].flatMap(({ index }) => {
    const speaker = opening.exec(body.slice(index, index + MAX_LABEL_LENGTH))?.[1];
    return speaker ? { start: index, speaker } : [];
  });
}

/** In a transcript the same few labels keep coming back. In a form or a glossary they do not. */
function isTranscript(turns: readonly Turn[]): boolean {
  const speakers = new Set(turns.map(({ speaker }) => speaker)).size;
  return turns.length >= MIN_TURNS && speakers > 1 && speakers <= turns.length / 2;
}

/** The sentences of a passage that opens a turn, without its label. Otherwise none. */
export function spokenSentencesOf(passage: string): string[] {
  const opening = passage.slice(0, MAX_LABEL_LENGTH);
  const label = HEADING.exec(opening) ?? LABEL.exec(opening);
  const said = label ? passage.slice(label[0].length).replace(/^>/gm, '').trim() : '';
  return said
    .split(SENTENCE_END)
    .filter(({ length }) => length >= MIN_SENTENCE_LENGTH)
    .slice(0, MAX_SENTENCES);
}
