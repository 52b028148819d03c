import { cell, uint } from '../index/columns.ts';
import type { QueryText } from '../text/query.ts';
import type { Cosines } from '../vectors/cosines.ts';
import { scoreKeywords } from './bm25.ts';
import { type Conversations, conversationsIn, partAt } from './conversations.ts';
import { weighDates } from './date-factors.ts';
import { blend, type Scale } from './fusion.ts';
import type { Mask } from './mask.ts';
import { highestOf } from './top.ts';
import { weighTurns } from './turn-factors.ts';
import { scoreTurnKeywords } from './turn-keywords.ts';
import { spreadMeaning } from './turn-meaning.ts';
import { isWeak } from './weakness.ts';

export interface Meaning {
  cosines: Cosines;
  noiseFloor: number;
}

/** Fills the mask's scores, in which 0 is no match. None is above `unit`. */
export function scorePassages(
  mask: Mask,
  query: QueryText,
  meaning: Meaning | undefined,
): { unit: number; isWeak: boolean } {
  const conversations = conversationsIn(mask);
  const { best, weighed } = scoreKeywords(mask, query.terms);
  const turns = conversations && scoreTurnKeywords(conversations, weighed);
  const scale: Scale = {
    bestKeywords: Math.max(best, turns ? highestOf(turns) : 0),
    allKeywords: weighed.reduce((sum, { rarity }) => sum + rarity, 0),
    shareOfTurns: 1 - mask.plainPassageCount / mask.passageCount || 0,
    meaning: meaning && { bestCosine: fillCosines(mask, meaning), noiseFloor: meaning.noiseFloor },
  };
  const unit = meaning ? 1 : scale.bestKeywords || 1;

  if (scale.meaning) {
    // Outside the mask both sides are 0. The scores of turns are replaced below.
    for (const { scores, cosines } of mask.parts) {
      blend(scores, cosines, scale, scale.meaning);
    }
  }
  if (conversations && turns) {
    if (scale.meaning) {
      blend(turns, cosinesOfTurns(conversations), scale, scale.meaning);
    }
    weighTurns(conversations, query.text, turns);
    for (let place = 0; place < turns.length; place++) {
      partAt(conversations, place).scores[uint(conversations.passage, place)] = cell(turns, place);
    }
  }
  if (query.date) {
    weighDates(mask, query.date, unit);
  }
  return { unit, isWeak: isWeak(scale, mask.passageCount) };
}

/** Returns the highest. */
function fillCosines({ parts }: Mask, { cosines }: Meaning): number {
  const bests = parts.map((part) => cosines.fill(part.cosines, part.segment.slots, part.passages));
  return Math.max(0, ...bests);
}

function cosinesOfTurns(conversations: Conversations): Float64Array {
  const cosines = new Float64Array(conversations.passage.length);
  for (let place = 0; place < cosines.length; place++) {
    cosines[place] = cell(partAt(conversations, place).cosines, uint(conversations.passage, place));
  }
  spreadMeaning(conversations, cosines);
  return cosines;
}
