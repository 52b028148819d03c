import { cell, uint } from '../index/columns.ts';
import type { Conversations } from './conversations.ts';
import { highestOf } from './top.ts';
import { WEIGHTS } from './weights.ts';

/** Mixes into each place's cosine the best of its conversation, which tells what the talk is about. */
export function spreadMeaning({ starts }: Conversations, cosines: Float64Array): void {
  const share = WEIGHTS.conversationMeaning;
  for (let conversation = 0; conversation < starts.length - 1; conversation++) {
    const [start, end] = [uint(starts, conversation), uint(starts, conversation + 1)];
    const best = highestOf(cosines, start, end);
    for (let place = start; place < end; place++) {
      cosines[place] = (1 - share) * cell(cosines, place) + share * best;
    }
  }
}
