import { cell, uint } from '../index/columns.ts';
import type { ContextIndex } from '../index/context-index.ts';
import { FLAGS } from '../index/page-facts.ts';
import { factOf, type PageRef, pageOf, passagesOf } from '../index/segment.ts';
import type { Span } from '../text/passages.ts';
import type { QueryText } from '../text/query.ts';
import { completeLastWord } from './completion.ts';
import { buildMask, isValid, type Mask, type Selection } from './mask.ts';
import { scorePassages } from './score.ts';
import { highestOf, newestFirst, Top } from './top.ts';

export interface QueryVector {
  values: Float32Array;
  noiseFloor: number;
}

export interface Query {
  text: QueryText;
  vector?: QueryVector;
  selection: Selection;
  includeStale: boolean;
  isHalfTyped?: boolean;
  offset: number;
  limit: number;
}

export interface Hit {
  key: number;
  version: number;
  /** That of its best passage. */
  score: number;
  isStale: boolean;
  /** Those that match, best first. */
  passages: (Span & { score: number })[];
}

type Standing = 'current' | 'archived' | 'stale';

interface Candidate extends PageRef {
  standing: Standing;
  score: number;
  scores: Float64Array;
}

export interface Ranking {
  /** In the order that a cursor counts. Sorted by score, current pages come first. */
  hits: Hit[];
  hasMore: boolean;
  /** Whether even the best hit could be there by chance. */
  isWeak: boolean;
}

export function rank(index: ContextIndex, query: Query): Ranking {
  const { vector, selection, offset, limit } = query;
  const mask = buildMask(index, selection);
  const meaning = vector &&
    index.vectors && {
      cosines: index.vectors.compare(vector.values),
      noiseFloor: vector.noiseFloor,
    };
  const text = query.isHalfTyped ? completeLastWord(mask, query.text) : query.text;
  const { unit, isWeak } = scorePassages(mask, text, meaning);

  const end = offset + limit;
  const { current, archived, stale } = bestPages(mask, selection.validAt, end + 1);
  const showsStale = query.includeStale || current.length + archived.length === 0;
  const others = [...archived, ...(showsStale ? stale : [])].sort(byScore);
  const ordered = [...current, ...others].sort((a, b) => claimOf(b) - claimOf(a));
  const chosen = ordered.slice(offset, end);
  // Their scores then put them below every current page of this result (PCP §5.5).
  const otherFactor = (chosen.findLast(isCurrent)?.score ?? unit) / unit / 2;
  const hits = chosen.map((candidate) =>
    toHit(candidate, (isCurrent(candidate) ? 1 : otherFactor) / unit),
  );
  return { hits, hasMore: ordered.length > end, isWeak };
}

const isCurrent = ({ standing }: Candidate): boolean => standing === 'current';

/** A page that is out of date takes a current one's place only if it matches twice as well. */
const claimOf = (one: Candidate): number => (isCurrent(one) ? one.score : one.score / 2);

const byScore = (a: Candidate, b: Candidate): number => b.score - a.score || newestFirst(a, b);

function standingOf({ segment, row }: PageRef, validAt: number): Standing {
  const flags = cell(segment.data.pages.flags, row);
  if (flags & FLAGS.stale || !isValid(segment, row, validAt)) {
    return 'stale';
  }
  return flags & FLAGS.archived ? 'archived' : 'current';
}

function bestPages(mask: Mask, validAt: number, count: number): Record<Standing, Candidate[]> {
  const current = new Top(count, byScore);
  const archived = new Top(count, byScore);
  const stale = new Top(count, byScore);
  const tops = { current, archived, stale };

  // Backwards, since newer pages win ties: the cutoff then spares most comparisons.
  for (const { segment, scores } of mask.parts.toReversed()) {
    const { firstPassage } = segment.data;
    // What scores less than enough current pages do gets no place, whatever its standing.
    const nextBefore = (end: number) =>
      lastReaching(scores, end, current.cutoff?.score ?? Number.MIN_VALUE);
    for (let passage = nextBefore(segment.passageCount); passage >= 0; ) {
      const { row } = pageOf(segment, passage);
      const score = highestOf(scores, uint(firstPassage, row), passage + 1);
      const standing = standingOf({ segment, row }, validAt);
      tops[standing].offer({ segment, row, score, scores, standing });
      passage = nextBefore(uint(firstPassage, row));
    }
  }
  return { current: current.inOrder(), archived: archived.inOrder(), stale: stale.inOrder() };
}

/** The last passage before `end` that scores at least `least`, or -1. Outside the mask all are 0. */
function lastReaching(scores: Float64Array, end: number, least: number): number {
  let passage = end - 1;
  while (passage >= 0 && cell(scores, passage) < least) {
    passage--;
  }
  return passage;
}

function toHit(candidate: Candidate, factor: number): Hit {
  const { start, end } = candidate.segment.data.passages;
  const shown = (score: number) => Number((score * factor).toPrecision(4));
  const passages = passagesOf(candidate)
    .filter((passage) => cell(candidate.scores, passage) > 0)
    .sort((a, b) => cell(candidate.scores, b) - cell(candidate.scores, a))
    .map((passage) => ({
      start: cell(start, passage),
      end: cell(end, passage),
      score: shown(cell(candidate.scores, passage)),
    }));
  return {
    key: factOf(candidate, 'key'),
    version: factOf(candidate, 'version'),
    score: shown(candidate.score),
    isStale: candidate.standing === 'stale',
    passages,
  };
}
