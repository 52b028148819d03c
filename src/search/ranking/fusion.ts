import { cell } from '../index/columns.ts';
import { WEIGHTS } from './weights.ts';

// Each side is scaled to its best passage, but a poor best is not inflated to a perfect one.
const GOOD_COSINE_ABOVE_NOISE = 0.35;
/** A note should hold all of a query's words. A turn, which leans on those around it, half. */
const GOOD_SHARE_OF_TERMS = { note: 1, turn: 0.5 };

/** A passage that shares no term with the query must come this near to the best cosine. */
const MIN_SHARE_OF_BEST_COSINE = 0.5;

/** The best that the mask holds for a query. */
export interface Scale {
  bestKeywords: number;
  /** The keyword score of a passage of average length that holds each term once. */
  allKeywords: number;
  /** How much of the mask lies in conversations, from 0 to 1. */
  shareOfTurns: number;
  /** Undefined for a search by keywords alone. */
  meaning?: MeaningScale;
}

export interface MeaningScale {
  bestCosine: number;
  noiseFloor: number;
}

/** Makes each keyword score one of keywords and meaning. 0 is no match, and 1 the most. */
export function blend(
  scores: Float64Array,
  cosines: Float64Array,
  { bestKeywords, allKeywords, shareOfTurns }: Scale,
  { bestCosine, noiseFloor }: MeaningScale,
): void {
  const cosineUnit = Math.max(bestCosine, noiseFloor + GOOD_COSINE_ABOVE_NOISE);
  const leastCosine = Math.max(bestCosine * MIN_SHARE_OF_BEST_COSINE, noiseFloor);
  const { note, turn } = GOOD_SHARE_OF_TERMS;
  const goodShare = note + (turn - note) * shareOfTurns;
  const keywordUnit = Math.max(bestKeywords, allKeywords * goodShare) || 1;
  const perKeywords = WEIGHTS.keywords / keywordUnit;
  const perCosine = (1 - WEIGHTS.keywords) / cosineUnit;
  for (let at = 0; at < scores.length; at++) {
    const keywords = cell(scores, at);
    const cosine = cell(cosines, at);
    // No branch: these conditions are coin tosses, which no processor can predict.
    const isMatch = +(keywords > 0) | +(cosine > leastCosine);
    const positive = (cosine + Math.abs(cosine)) * 0.5;
    scores[at] = isMatch * (keywords * perKeywords + positive * perCosine);
  }
}
