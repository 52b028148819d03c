import { cell, uint } from '../index/columns.ts';
import { countOf, entriesOf, rowOf } from '../index/postings.ts';
import type { Mask, MaskPart } from './mask.ts';

const K1 = 1.2;
const B = 0.75;

/** One for all queries, since allocating would cost more than filling it. */
let gathered = new Uint32Array(0);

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
    const { holders, ends } = gather(mask, term);
    const rarity = rarityOf(holders, mask.passageCount);
    mask.parts.forEach((part, at) => {
      const entries = gathered.subarray(ends[at - 1] ?? 0, ends[at]);
      best = Math.max(best, addTerm(part, entries, rarity, averageLength));
    });
    return { term, holders, rarity };
  });
  return { best, weighed };
}

/** How many passages of the mask hold a term. */
export function countHolders(mask: Mask, term: string): number {
  return gather(mask, term).holders;
}

/** Counts a term's holders, and puts those outside conversations in `gathered`, part after part. */
function gather(mask: Mask, term: string): { holders: number; ends: number[] } {
  if (gathered.length <= mask.plainPassageCount) {
    gathered = new Uint32Array(2 * mask.plainPassageCount + 1);
  }
  const kept = gathered;
  const ends: number[] = [];
  let holders = 0;
  let end = 0;
  for (const { segment, passages, plain, plainPassageCount } of mask.parts) {
    const entries = entriesOf(segment.data.terms, term);
    if (plainPassageCount === segment.passageCount) {
      kept.set(entries, end);
      holders += entries.length;
      end += entries.length;
    } else {
      for (let index = 0; index < entries.length; index++) {
        const entry = uint(entries, index);
        holders += passages[rowOf(entry)] as number;
        kept[end] = entry;
        end += plain[rowOf(entry)] as number;
      }
    }
    ends.push(end);
  }
  return { holders, ends };
}

/** Returns the highest score that it has raised. */
function addTerm(part: MaskPart, entries: Uint32Array, rarity: number, average: number): number {
  const { scores } = part;
  const lengths = part.segment.data.passages.length;
  // `saturated` and `lengthFactor` together, with one division in place of three.
  const weight = rarity * (K1 + 1);
  const leastDamping = K1 * (1 - B);
  const dampingPerTerm = (K1 * B) / average;
  let best = 0;
  for (let index = 0; index < entries.length; index++) {
    const entry = uint(entries, index);
    const passage = rowOf(entry);
    const count = countOf(entry);
    const damping = leastDamping + dampingPerTerm * cell(lengths, passage);
    const score = cell(scores, passage) + (weight * count) / (count + damping);
    scores[passage] = score;
    if (score > best) {
      best = score;
    }
  }
  return best;
}
