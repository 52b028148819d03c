import { cell, uint } from '../index/columns.ts';
import type { QueryText } from '../text/query.ts';
import type { Cosines } from '../vectors/cosines.ts';
import { scoreKeywords } from './bm25.ts';
import { type Conversations, conversationsIn, partAt } from './conversations.ts';
import { weighDates } from './date-factors.ts';
import { Blend, isWeak, type Scale } from './fusion.ts';
import type { Mask, MaskPart } from './mask.ts';
import { highestOf } from './top.ts';
import { weighTurns } from './turn-factors.ts';
import { scoreTurnKeywords } from './turn-keywords.ts';
import { spreadMeaning } from './turn-meaning.ts';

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
    meaning: meaning && { bestCosine: fillCosines(mask, meaning), noiseFloor: meaning.noiseFloor },
  };
  const unit = meaning ? 1 : scale.bestKeywords || 1;

  const blend = scale.meaning && new Blend(scale, scale.meaning);
  if (blend) {
    for (const part of mask.parts) {
      blendPlain(part, blend);
    }
  }
  if (conversations && turns) {
    if (blend) {
      blendTurns(conversations, turns, blend);
    }
    weighTurns(conversations, query.text, turns);
    for (let place = 0; place < turns.length; place++) {
      partAt(conversations, place).scores[uint(conversations.passage, place)] = cell(turns, place);
    }
  }
  if (query.date) {
    weighDates(mask, query.date, unit);
  }
  return { unit, isWeak: isWeak(scale) };
}

/** Returns the highest. */
function fillCosines({ parts }: Mask, { cosines }: Meaning): number {
  const bests = parts.map((part) => cosines.fill(part.cosines, part.segment.slots, part.passages));
  return Math.max(0, ...bests);
}

function blendPlain({ plain, scores, cosines }: MaskPart, blend: Blend): void {
  for (let passage = 0; passage < plain.length; passage++) {
    if (plain[passage] === 1) {
      scores[passage] = blend.of(cell(scores, passage), cell(cosines, passage));
    }
  }
}

function blendTurns(conversations: Conversations, scores: Float64Array, blend: Blend): void {
  const cosines = new Float64Array(scores.length);
  for (let place = 0; place < scores.length; place++) {
    cosines[place] = cell(partAt(conversations, place).cosines, uint(conversations.passage, place));
  }
  spreadMeaning(conversations, cosines);
  for (let place = 0; place < scores.length; place++) {
    scores[place] = blend.of(cell(scores, place), cell(cosines, place));
  }
}
