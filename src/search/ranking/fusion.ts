import { WEIGHTS } from './weights.ts';

// Each side is scaled to its best passage, but a poor best is not inflated to a perfect one.
const GOOD_COSINE_ABOVE_NOISE = 0.35;
const GOOD_SHARE_OF_TERMS = 0.5;

/** A passage that shares no term with the query must come this near to the best cosine. */
const MIN_SHARE_OF_BEST_COSINE = 0.5;

// Below both of these, true matches and chance ones score alike.
const WEAK_COSINE_ABOVE_NOISE = 0.2;
const WEAK_SHARE_OF_TERMS = 0.5;

/** The best that the mask holds for a query. */
export interface Scale {
  bestKeywords: number;
  /** The keyword score of a passage of average length that holds each term once. */
  allKeywords: number;
  /** Undefined for a search by keywords alone. */
  meaning?: MeaningScale;
}

interface MeaningScale {
  bestCosine: number;
  noiseFloor: number;
}

/** Makes one score of a keyword score and a cosine. 0 is no match, and 1 the most. */
export class Blend {
  readonly #leastCosine: number;
  readonly #perCosine: number;
  readonly #perKeywords: number;

  constructor({ bestKeywords, allKeywords }: Scale, { bestCosine, noiseFloor }: MeaningScale) {
    const cosineUnit = Math.max(bestCosine, noiseFloor + GOOD_COSINE_ABOVE_NOISE);
    const keywordUnit = Math.max(bestKeywords, allKeywords * GOOD_SHARE_OF_TERMS) || 1;
    this.#leastCosine = Math.max(bestCosine * MIN_SHARE_OF_BEST_COSINE, noiseFloor);
    this.#perCosine = (1 - WEIGHTS.keywords) / cosineUnit;
    this.#perKeywords = WEIGHTS.keywords / keywordUnit;
  }

  /** It runs for every passage, and its conditions are coin tosses, so it has no branch. */
  of(keywords: number, cosine: number): number {
    const isMatch = Number(keywords > 0) | Number(cosine > this.#leastCosine);
    const positive = (cosine + Math.abs(cosine)) / 2;
    return isMatch * (keywords * this.#perKeywords + positive * this.#perCosine);
  }
}

export function isWeak({ bestKeywords, allKeywords, meaning }: Scale): boolean {
  const byMeaning = meaning ? meaning.bestCosine - meaning.noiseFloor : 0;
  return bestKeywords < allKeywords * WEAK_SHARE_OF_TERMS && byMeaning < WEAK_COSINE_ABOVE_NOISE;
}
