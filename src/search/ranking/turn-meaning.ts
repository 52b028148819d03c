import { cell, uint } from '../index/segment.ts';
import { TRAITS } from '../text/traits.ts';
import type { Conversations } from './conversations.ts';
import { highestOf } from './top.ts';
import { WEIGHTS } from './weights.ts';

/** Mixes into each place's cosine that of the question it answers, and its conversation's best. */
export function spreadMeaning({ starts, traits }: Conversations, cosines: Float64Array): void {
  const { questionMeaning, conversationMeaning } = WEIGHTS;
  const ownShare = 1 - questionMeaning - conversationMeaning;
  for (let conversation = 0; conversation < starts.length - 1; conversation++) {
    const [start, end] = [uint(starts, conversation), uint(starts, conversation + 1)];
    const best = highestOf(cosines, start, end);
    // Backwards, so that the turn before still has its own cosine.
    for (let place = end - 1; place >= start; place--) {
      const own = cell(cosines, place);
      const isAnswer = place > start && uint(traits, place - 1) & TRAITS.asks;
      const question = isAnswer ? Math.max(own, cell(cosines, place - 1)) : own;
      cosines[place] = ownShare * own + questionMeaning * question + conversationMeaning * best;
    }
  }
}
