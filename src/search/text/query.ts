import { dateIn, type Period } from './dates.ts';
import { queryTermsOf } from './terms.ts';

/** What can be read from a query without the index. */
export interface QueryText {
  text: string;
  terms: readonly string[];
  date?: { periods: Period[]; terms: readonly string[] };
}

export function readQuery(text: string, now: number): QueryText {
  const date = dateIn(text, now);
  return {
    text,
    terms: queryTermsOf(text),
    date: date && {
      periods: date.periods,
      terms: isRelative(date.words) ? [] : queryTermsOf(date.words),
    },
  };
}

/** A page that says "yesterday" means another day than the query does. */
function isRelative(words: string): boolean {
  return /today|yesterday|this|last|ago/i.test(words);
}
