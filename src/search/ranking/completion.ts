import { termsFrom } from '../index/postings.ts';
import { compareText } from '../index/string-table.ts';
import type { QueryText } from '../text/query.ts';
import { foldedWordsOf, termsOf } from '../text/terms.ts';
import { countHolders } from './bm25.ts';
import type { Mask } from './mask.ts';

const SHORTEST_BEGINNING = 2;
const MAX_COMPLETIONS = 12;
const ENDINGS = 'able al ance ation ed ence er ful ies ing ion ity ive ly ment ness ous'.split(' ');

/**
 * Where no passage of the mask holds the query's last word, the commonest terms that it begins
 * take its place. They are counted inside the mask, so a hidden page can crowd none of them out.
 */
export function completeLastWord(mask: Mask, query: QueryText): QueryText {
  const word = foldedWordsOf(query.text).at(-1) ?? '';
  const [typed, ...more] = termsOf(word);
  if (
    !typed ||
    more.length > 0 ||
    word.length < SHORTEST_BEGINNING ||
    countHolders(mask, typed) > 0
  ) {
    return query;
  }

  const candidates = new Set(stemsOfEndings(word));
  for (const { segment } of mask.parts) {
    for (const [term] of termsFrom(segment.data.terms, word)) {
      candidates.add(term);
    }
  }
  const completions = [...candidates]
    .map((term) => ({ term, holders: countHolders(mask, term) }))
    .filter(({ holders }) => holders > 0)
    .sort((a, b) => b.holders - a.holders || compareText(a.term, b.term))
    .slice(0, MAX_COMPLETIONS)
    .map(({ term }) => term);
  const others = query.terms.filter((term) => term !== typed);
  return completions.length > 0
    ? { ...query, terms: [...new Set([...others, ...completions])] }
    : query;
}

/** The index holds stems, and "runni" has gone past the end of "run". */
function stemsOfEndings(word: string): string[] {
  return ENDINGS.flatMap((ending) =>
    [...ending].flatMap((_, typed) =>
      typed > 0 && word.endsWith(ending.slice(0, typed)) ? termsOf(word + ending.slice(typed)) : [],
    ),
  );
}
