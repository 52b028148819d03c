/** What ranking knows of a passage besides its terms. */
export const TRAITS = {
  /** Somebody's turn in a conversation. */
  spoken: 1,
  /** Its speaker says more of "I" and "we" than of "you". */
  aboutSpeaker: 2,
} as const;

const FIRST_PERSON = /\b(?:i|me|my|we|our)\b/gi;
const SECOND_PERSON = /\byour?\b/gi;

export function traitsOf(text: string, isSpoken: boolean): number {
  const countOf = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return (
    (isSpoken ? TRAITS.spoken : 0) |
    (countOf(FIRST_PERSON) > countOf(SECOND_PERSON) ? TRAITS.aboutSpeaker : 0)
  );
}
