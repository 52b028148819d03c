import { cell, uint } from '../index/columns.ts';
import { lengthFactor, rarityOf, saturated, type WeighedTerm } from './bm25.ts';
import { type Conversations, eachPlaceOf } from './conversations.ts';
import { highestOf } from './top.ts';
import { WEIGHTS } from './weights.ts';

const REACH = (WEIGHTS.nearbyTerms.length - 1) / 2;
/** Counts are rounded to this, so that their sums do not depend on the order of segments. */
const GRAIN = 2 ** -10;
/** A term above both of these is near every turn, so it counts only where it stands. */
const COMMON_SHARE = 0.1;
const COMMON_HOLDERS = 100;

/**
 * BM25 for each place, in which the terms of nearby turns count in part: an answer rarely repeats
 * the words of its question. The conversation as a whole has a share too.
 */
export function scoreTurnKeywords(
  conversations: Conversations,
  terms: readonly WeighedTerm[],
): Float64Array {
  const { conversation, starts, length, termCount } = conversations;
  const scores = new Float64Array(conversation.length);
  const wholes = new Float64Array(starts.length - 1);
  const nearby = new Float64Array(scores.length);
  const inWhole = new Float64Array(wholes.length);
  const mostToSpread = Math.max(COMMON_HOLDERS, scores.length * COMMON_SHARE);
  const averageLength = termCount / length.length;
  for (const { term, rarity, holders: frequency } of terms) {
    if (frequency > mostToSpread) {
      eachPlaceOf(conversations, term, (place, count) => {
        const damped = count / lengthFactor(uint(length, place), averageLength);
        scores[place] = cell(scores, place) + rarity * saturated(damped);
      });
      continue;
    }
    const { reached, holders } = countTerm(conversations, term, nearby, inWhole);
    drain(nearby, reached, rarity, scores);
    drain(inWhole, holders, rarityOf(holders.length, wholes.length), wholes);
  }

  const share = WEIGHTS.conversationKeywords;
  const toTurnScale = highestOf(scores) / (highestOf(wholes) || 1);
  for (let place = 0; place < scores.length; place++) {
    const whole = cell(wholes, uint(conversation, place)) * toTurnScale;
    scores[place] = (1 - share) * cell(scores, place) + share * whole;
  }
  return scores;
}

/** Fills the two counts, and returns where they are not 0. */
function countTerm(
  conversations: Conversations,
  term: string,
  nearby: Float64Array,
  inWhole: Float64Array,
): { reached: number[]; holders: number[] } {
  const { conversation, starts, length, termCount } = conversations;
  const averageLength = termCount / length.length;
  const reached: number[] = [];
  const holders: number[] = [];
  eachPlaceOf(conversations, term, (place, count) => {
    const own = uint(conversation, place);
    if (inWhole[own] === 0) {
      holders.push(own);
    }
    inWhole[own] = cell(inWhole, own) + count;

    const damped = count / lengthFactor(uint(length, place), averageLength);
    const weight = Math.ceil(damped / GRAIN) * GRAIN;
    const end = Math.min(place + REACH + 1, uint(starts, own + 1));
    for (let near = Math.max(place - REACH, uint(starts, own)); near < end; near++) {
      if (nearby[near] === 0) {
        reached.push(near);
      }
      nearby[near] = cell(nearby, near) + weight * (WEIGHTS.nearbyTerms[near - place + REACH] ?? 0);
    }
  });
  return { reached, holders };
}

/** Adds a term's counts to the scores, and clears them for the next term. */
function drain(counts: Float64Array, at: readonly number[], rarity: number, scores: Float64Array) {
  for (const index of at) {
    scores[index] = cell(scores, index) + rarity * saturated(cell(counts, index));
    counts[index] = 0;
  }
}
