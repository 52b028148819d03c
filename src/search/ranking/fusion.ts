import { cell, NO_SLOT } from '../index/segment.ts';
import type { KeywordScale } from './bm25.ts';
import type { Mask } from './mask.ts';

const KEYWORD_WEIGHT = 0.5;

// Each side is scaled to its best passage, but a poor best is not inflated to a perfect one.
const GOOD_COSINE_ABOVE_NOISE = 0.35;
const GOOD_SHARE_OF_TERMS = 0.5;

/** A passage that shares no term with the query must come this near to the best cosine. */
const MIN_SHARE_OF_BEST_COSINE = 0.5;

export interface Meaning {
  cosineOf(slot: number): number;
  noiseFloor: number;
}

/** Blends cosines into the mask's keyword scores. Afterwards 0 is no match, and 1 the most. */
export function fuse(mask: Mask, keywords: KeywordScale, meaning: Meaning): void {
  const { cosineOf, noiseFloor } = meaning;
  const bestCosine = bestCosineInside(mask, meaning);
  const cosineUnit = Math.max(bestCosine - noiseFloor, GOOD_COSINE_ABOVE_NOISE);
  const keywordUnit = Math.max(keywords.best, keywords.complete * GOOD_SHARE_OF_TERMS) || 1;

  for (const { segment, passages, scores } of mask.parts) {
    for (let passage = 0; passage < passages.length; passage++) {
      if (passages[passage] === 1) {
        const slot = segment.slots[passage] ?? NO_SLOT;
        const cosine = slot === NO_SLOT ? 0 : cosineOf(slot);
        const byKeywords = cell(scores, passage) / keywordUnit;
        if (byKeywords > 0 || cosine >= bestCosine * MIN_SHARE_OF_BEST_COSINE) {
          const byMeaning = Math.max(cosine - noiseFloor, 0) / cosineUnit;
          scores[passage] = KEYWORD_WEIGHT * byKeywords + (1 - KEYWORD_WEIGHT) * byMeaning;
        }
      }
    }
  }
}

function bestCosineInside(mask: Mask, { cosineOf }: Meaning): number {
  let best = 0;
  for (const { segment, passages } of mask.parts) {
    for (let passage = 0; passage < passages.length; passage++) {
      const slot = segment.slots[passage] ?? NO_SLOT;
      if (passages[passage] === 1 && slot !== NO_SLOT) {
        best = Math.max(best, cosineOf(slot));
      }
    }
  }
  return best;
}
