import { cell, uint } from '../index/columns.ts';
import { countOf, entriesOf, rowOf } from '../index/postings.ts';
import type { Mask, MaskPart } from './mask.ts';

const K1 = 1.2;
const B = 0.75;

export interface WeighedTerm {
  term: string;
  /** How many passages of the mask hold it. */
  holders: number;
  rarity: number;
}

export function rarityOf(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** What a count is divided by: a term says less of a long passage. */
export function lengthFactor(length: number, average: number): number {
  return 1 - B + (B * length) / average;
}

export function saturated(count: number): number {
  return (count * (K1 + 1)) / (count + K1);
}

/**
 * Fills the scores of the passages outside conversations with BM25, and gives the highest. Its
 * statistics are whole numbers counted inside the mask, and a passage adds up its terms in the
 * query's order, so the layout of segments changes no bit.
 */
export function scoreKeywords(
  mask: Mask,
  terms: readonly string[],
): { best: number; weighed: WeighedTerm[] } {
  const averageLength = mask.plainTermCount / mask.plainPassageCount;
  let best = 0;
  for (const { scores } of mask.parts) {
    scores.fill(0);
  }
  const weighed = terms.map((term) => {
    const holders = countHolders(mask, term);
    const rarity = rarityOf(holders, mask.passageCount);
    for (const part of mask.parts) {
      best = Math.max(best, addTerm(part, term, rarity, averageLength));
    }
    return { term, holders, rarity };
  });
  return { best, weighed };
}

/** How many passages of the mask hold a term. */
export function countHolders({ parts }: Mask, term: string): number {
  let count = 0;
  for (const { segment, passages } of parts) {
    const entries = entriesOf(segment.data.terms, term);
    for (let index = 0; index < entries.length; index++) {
      count += passages[rowOf(uint(entries, index))] as number;
    }
  }
  return count;
}

/** Returns the highest score that it has raised. */
function addTerm(part: MaskPart, term: string, rarity: number, average: number): number {
  const { plain, scores } = part;
  const entries = entriesOf(part.segment.data.terms, term);
  const lengths = part.segment.data.passages.length;
  let best = 0;
  for (let index = 0; index < entries.length; index++) {
    const entry = uint(entries, index);
    const passage = rowOf(entry);
    if (plain[passage] === 1) {
      const count = countOf(entry);
      const damping = K1 * lengthFactor(cell(lengths, passage), average);
      const score = cell(scores, passage) + (rarity * count * (K1 + 1)) / (count + damping);
      scores[passage] = score;
      if (score > best) {
        best = score;
      }
    }
  }
  return best;
}
