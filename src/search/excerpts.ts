import type { ResultRoom } from './result-room.ts';

/** How far an excerpt may shrink so as to start or end between words. */
const WORD_SLACK = 20;

export interface Passage {
  text: string;
  score: number;
}

/** A verbatim part of a text, of at most `length` characters, around the first term in it. */
export function excerptOf(text: string, terms: readonly string[], length: number): string {
  if (text.length <= length) {
    return text;
  }
  const lowered = text.toLowerCase();
  const places = terms.map((term) => lowered.indexOf(term)).filter((place) => place >= 0);
  const focus = places.length > 0 ? Math.min(...places) : 0;
  let start = Math.max(0, Math.min(focus - Math.floor(length / 4), text.length - length));
  let end = start + length;
  if (start > 0) {
    const space = text.indexOf(' ', start - 1);
    start = space >= 0 && space < Math.min(focus, start + WORD_SLACK) ? space + 1 : start;
  }
  if (end < text.length) {
    const space = text.lastIndexOf(' ', end);
    end = space > Math.max(start, end - WORD_SLACK) ? space : end;
  }
  return text
    .slice(start, end)
    .replace(/^\p{Cs}|\p{Cs}$/gu, '')
    .trim();
}

/**
 * Chooses the best passages of all results that fit `characters` and the room. If even the best
 * is too long, a part of it is given. Returns each result's share, and how many were left out.
 */
export function choosePassages(
  candidates: readonly (readonly Passage[])[],
  limits: { characters: number; room: ResultRoom; terms: readonly string[] },
): { chosen: Passage[][]; leftOut: number } {
  const chosen = candidates.map((): Passage[] => []);
  const ranked = candidates
    .flatMap((passages, result) => passages.map((passage) => ({ passage, result })))
    .filter(({ passage }) => passage.text !== '')
    .sort((a, b) => b.passage.score - a.passage.score);

  let { characters } = limits;
  let leftOut = 0;
  ranked.forEach(({ passage, result }, position) => {
    const text = position === 0 ? excerptOf(passage.text, limits.terms, characters) : passage.text;
    const given = { text, score: passage.score };
    if (text && text.length <= characters && limits.room.take(given)) {
      chosen[result]?.push(given);
      characters -= text.length;
    } else {
      leftOut++;
    }
  });
  return { chosen, leftOut };
}
