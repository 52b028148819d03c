import { countOf, entriesOf, rowOf } from '../index/postings.ts';
import { cell, uint } from '../index/segment.ts';
import type { Mask, MaskPart } from './mask.ts';

const K1 = 1.2;
const B = 0.75;

export interface KeywordScale {
  /** The highest score given. */
  best: number;
  /** The score of a passage of average length that holds each term once. */
  complete: number;
}

/**
 * Fills the mask's scores with BM25. Its statistics are whole numbers counted inside the mask, and
 * a passage adds up its terms in the query's order, so the layout of segments changes no bit.
 */
export function scoreKeywords(mask: Mask, terms: readonly string[]): KeywordScale {
  const averageLength = mask.termCount / mask.passageCount;
  const scale = { best: 0, complete: 0 };
  for (const { scores } of mask.parts) {
    scores.fill(0);
  }
  for (const term of terms) {
    const lists = mask.parts.map((part) => ({
      part,
      entries: entriesOf(part.segment.data.terms, term),
    }));
    const frequency = lists.reduce((sum, { part, entries }) => sum + countInside(part, entries), 0);
    const rarity = Math.log(1 + (mask.passageCount - frequency + 0.5) / (frequency + 0.5));
    scale.complete += rarity;
    for (const { part, entries } of lists) {
      scale.best = Math.max(scale.best, addTerm(part, entries, rarity, averageLength));
    }
  }
  return scale;
}

function countInside({ passages }: MaskPart, entries: Uint32Array): number {
  let count = 0;
  for (let index = 0; index < entries.length; index++) {
    count += passages[rowOf(uint(entries, index))] ?? 0;
  }
  return count;
}

/** Returns the highest score that it has raised. */
function addTerm(part: MaskPart, entries: Uint32Array, rarity: number, average: number): number {
  const { passages, scores } = part;
  const lengths = part.segment.data.passages.length;
  let best = 0;
  for (let index = 0; index < entries.length; index++) {
    const entry = uint(entries, index);
    const passage = rowOf(entry);
    if (passages[passage] === 1) {
      const count = countOf(entry);
      const damping = K1 * (1 - B + (B * cell(lengths, passage)) / average);
      const score = cell(scores, passage) + (rarity * count * (K1 + 1)) / (count + damping);
      scores[passage] = score;
      best = Math.max(best, score);
    }
  }
  return best;
}
