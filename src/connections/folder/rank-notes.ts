import { cutPassages } from '../../search/text/passages.ts';
import { termsOf } from '../../search/text/terms.ts';
import { countIn, type IndexedNote } from './note-index.ts';

const K1 = 1.2;
const B = 0.75;
/** In a vault a note's name is its title. A word there outweighs any number of it in the text. */
const NAME_BONUS = K1 + 1;

export interface Ranking {
  /** Best first. */
  matches: { path: string; score: number }[];
  /** Each of the query's terms, by its rarity. */
  weights: Map<string, number>;
}

/** BM25 over whole notes. */
export function rankNotes(notes: readonly IndexedNote[], terms: readonly string[]): Ranking {
  const averageLength = notes.reduce((sum, { length }) => sum + length, 0) / notes.length;
  const scores = new Map<string, number>();
  const weights = new Map<string, number>();
  for (const term of terms) {
    const holders = notes
      .map((note) => ({ note, count: countIn(note, term) }))
      .filter(({ count }) => count > 0);
    const weight = Math.log(1 + (notes.length - holders.length + 0.5) / (holders.length + 0.5));
    weights.set(term, weight);
    for (const { note, count } of holders) {
      const damping = K1 * (1 - B + (B * note.length) / averageLength);
      const inText = (count * (K1 + 1)) / (count + damping);
      const inName = note.nameTerms.includes(term) ? NAME_BONUS : 0;
      scores.set(note.path, (scores.get(note.path) ?? 0) + weight * (inText + inName));
    }
  }
  const matches = Array.from(scores, ([path, score]) => ({ path, score }));
  matches.sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1));
  return { matches, weights };
}

/** The first of the passages that hold the most of the query. */
export function bestPassage(text: string, weights: Ranking['weights']): string {
  let best = { passage: '', score: -1 };
  for (const { start, end } of cutPassages(text)) {
    const passage = text.slice(start, end);
    const held = [...new Set(termsOf(passage))];
    const score = held.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    if (score > best.score) {
      best = { passage, score };
    }
  }
  return best.passage;
}
