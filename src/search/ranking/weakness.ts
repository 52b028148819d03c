import type { Scale } from './fusion.ts';

// Chosen with `npm run bench:weak`. Cosines are counted from the model's noise floor.
const CHANCE_AMONG_ONE = 0.02;
const CHANCE_PER_LOG_PASSAGE = 0.04;
/** Reached at about 1,000 passages. Beyond it most right answers in other words would be weak. */
const MOST_BY_CHANCE = 0.3;
const SHARE_OF_TERMS = 0.5;

/** The more passages a query is compared with, the nearer the best one comes to it by chance. */
export function isWeak({ bestKeywords, allKeywords, meaning }: Scale, passages: number): boolean {
  const byChance = CHANCE_AMONG_ONE + CHANCE_PER_LOG_PASSAGE * Math.log(passages || 1);
  const byMeaning = meaning ? meaning.bestCosine - meaning.noiseFloor : 0;
  return (
    bestKeywords < allKeywords * SHARE_OF_TERMS && byMeaning < Math.min(byChance, MOST_BY_CHANCE)
  );
}
