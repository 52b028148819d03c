import { uint } from '../../search/index/columns.ts';
import { entriesOf, rowOf } from '../../search/index/postings.ts';
import { type PageRef, pageOf, passagesOf, type Segment } from '../../search/index/segment.ts';
import type { OpenIndex } from '../../search/open-index.ts';
import type { Mask } from '../../search/ranking/mask.ts';
import { newestFirst, Top } from '../../search/ranking/top.ts';
import { keyOf } from '../edges.ts';

export const MAX_CANDIDATES = 3;

const MAX_TERMS = 24;
/** A word in more of the caller's passages than this singles none out. */
const MAX_FREQUENCY = 48;
const MIN_SHARE_OF_TERMS = 0.3;
/** In a large store few of a long text's words are rare, and to share just one of them is chance. */
const TERMS_OF_A_LONG_TEXT = 12;
/** Of the way from the model's noise floor to a perfect match. */
const MIN_CLOSENESS = 0.6;

type IsWanted = (node: PageRef) => boolean;

interface Candidate extends PageRef {
  score: number;
}

/** The pages that share most of a text's rarer words. Its cost does not grow with the index. */
export function byWords(mask: Mask, terms: readonly string[], isWanted: IsWanted): PageRef[] {
  const candidates = new Map<number, Candidate & { lastTerm: number }>();
  let telling = 0;
  for (const term of terms.slice(0, MAX_TERMS)) {
    const holders = holdersOf(mask, term);
    // A word that no page has may be the very detail that has changed.
    telling += holders.length > 0 ? 1 : 0;
    for (const { segment, passage } of holders) {
      const node = pageOf(segment, passage);
      const known = candidates.get(keyOf(node));
      if (!known) {
        candidates.set(keyOf(node), { segment, row: node.row, score: 1, lastTerm: telling });
      } else if (known.lastTerm !== telling) {
        known.score += 1;
        known.lastTerm = telling;
      }
    }
  }
  const needsTwo = terms.length >= TERMS_OF_A_LONG_TEXT && telling > 2;
  const least = Math.max(telling * MIN_SHARE_OF_TERMS, needsTwo ? 2 : 1);
  return best([...candidates.values()].filter((one) => one.score >= least && isWanted(one)));
}

/** None for a common word. Only the mask is counted, so hidden pages make no word common. */
function holdersOf(mask: Mask, term: string): { segment: Segment; passage: number }[] {
  const found: { segment: Segment; passage: number }[] = [];
  for (const { segment, passages, passageCount } of mask.parts) {
    // Even if every hidden passage holds the word, this many entries show whether it is common.
    const enough = segment.passageCount - passageCount + MAX_FREQUENCY + 1;
    const entries = entriesOf(segment.data.terms, term, enough);
    for (let index = 0; index < entries.length; index++) {
      const passage = rowOf(uint(entries, index));
      if (passages[passage] === 1 && found.push({ segment, passage }) > MAX_FREQUENCY) {
        return [];
      }
    }
  }
  return found;
}

/** The pages whose opening means nearly what this one's does, by vectors that exist already. */
export function byMeaning(open: OpenIndex, mask: Mask, page: PageRef, isWanted: IsWanted) {
  const table = open.index.vectors;
  const slot = page.segment.slots[passagesOf(page)[0] ?? -1] ?? -1;
  if (!table || !open.vectors || slot < 0) {
    return [];
  }
  const { noiseFloor } = open.vectors.model;
  const least = noiseFloor + (1 - noiseFloor) * MIN_CLOSENESS;
  const cosines = table.compare(table.vectorAt(slot));
  const candidates: Candidate[] = [];
  for (const { segment, rows } of mask.parts) {
    for (const row of rows) {
      const other = segment.slots[uint(segment.data.firstPassage, row)] ?? -1;
      if (other >= 0 && cosines.of(other) >= least && isWanted({ segment, row })) {
        candidates.push({ segment, row, score: cosines.of(other) });
      }
    }
  }
  return best(candidates);
}

export function best(candidates: readonly (PageRef & { score?: number })[]): PageRef[] {
  const top = new Top<(typeof candidates)[number]>(
    MAX_CANDIDATES,
    (a, b) => (b.score ?? 0) - (a.score ?? 0) || newestFirst(a, b),
  );
  for (const candidate of candidates) {
    top.offer(candidate);
  }
  return top.inOrder();
}
