import { foldedWordsOf } from './terms.ts';

/** Labels that are no names: a query about "user accounts" is not about what the user said. */
const ROLES = new Set(['user', 'assistant', 'system', 'human', 'ai', 'tool', 'me', 'you', 'the']);
const WORD = /[\p{L}\p{M}]+(?:['’]s\b)?/gu;

/** The terms under which a speaker's turns are indexed. No word of a text starts like them. */
export function speakerTermsOf(name: string): string[] {
  return foldedWordsOf(name)
    .filter((word) => word.length > 1 && !ROLES.has(word))
    .map((word) => `@${word}`);
}

/** The speaker terms that a query may mean. If it capitalises any name, it must capitalise all. */
export function possibleSpeakersIn(query: string): string[] {
  const words = query.match(WORD) ?? [];
  const isCapitalised = (word: string) => word !== word.toLowerCase() && word !== 'I';
  const marksNames = words.slice(1).some(isCapitalised);
  return speakerTermsOf((marksNames ? words.filter(isCapitalised) : words).join(' '));
}

/** People do not say their own names, so a name only leads the model away from what they said. */
export function withoutSpeakers(query: string, speakers: readonly string[]): string {
  const isName = (word: string) => speakerTermsOf(word).some((term) => speakers.includes(term));
  const rest = query.replace(WORD, (word) => (isName(word) ? '' : word));
  return /\p{L}/u.test(rest) ? rest : query;
}
