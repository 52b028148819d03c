import { cell, uint } from '../index/columns.ts';
import { possibleSpeakersIn } from '../text/speakers.ts';
import { TRAITS } from '../text/traits.ts';
import { type Conversations, eachPlaceOf } from './conversations.ts';
import { WEIGHTS } from './weights.ts';

/** The speaker terms of the people whom a query names, if they have this many turns. */
export function speakersNamed(conversations: Conversations, query: string, least = 1): string[] {
  return possibleSpeakersIn(query).filter((term) => {
    let turns = 0;
    eachPlaceOf(conversations, term, () => {
      turns++;
    });
    return turns >= least;
  });
}

/** Favours the people whom the query names, and the turns in which people tell their news. */
export function weighTurns(conversations: Conversations, query: string, scores: Float64Array) {
  const { conversation, starts, traits } = conversations;
  const named = speakersNamed(conversations, query);
  const isByNamed = new Uint8Array(scores.length).fill(named.length === 0 ? 1 : 0);
  for (const term of named) {
    eachPlaceOf(conversations, term, (place) => {
      isByNamed[place] = 1;
    });
  }

  for (let place = 0; place < scores.length; place++) {
    const has = uint(traits, place);
    if (has & TRAITS.spoken) {
      const opens = place === uint(starts, uint(conversation, place));
      scores[place] =
        cell(scores, place) *
        (isByNamed[place] ? 1 : WEIGHTS.otherSpeaker) *
        (has & TRAITS.aboutSpeaker ? 1 : WEIGHTS.notAboutSpeaker) *
        (opens ? 1 : WEIGHTS.notOpening);
    }
  }
}
