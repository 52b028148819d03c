import { queryTermsOf, termsOf } from '../../search/text/terms.ts';

/** Only a page's opening is compared, which bounds what a write can cost. */
const OPENING_LENGTH = 1200;
const SENTENCE_END = /[.!?]\s|[\n。！？]/;
const NEGATIONS = new Set(
  termsOf('not no never t cannot nicht kein keine nie ne pas jamais nunca não non niet geen 不 没'),
);

export interface Wording {
  opening: string;
  terms: readonly string[];
}

export function wordingOf(title: string, body: string): Wording {
  const opening = body.slice(0, OPENING_LENGTH);
  return { opening, terms: queryTermsOf(`${title}\n${opening}`) };
}

/** The share of their words that both have, from 0 to 1. */
export function overlapOf(a: Wording, b: Wording): number {
  const known = new Set(a.terms);
  const shared = b.terms.filter((term) => known.has(term)).length;
  return shared && (2 * shared) / (a.terms.length + b.terms.length);
}

/** Whether a sentence of one is a sentence of the other with a detail swapped or denied. */
export function mayConflict(a: Wording, b: Wording): boolean {
  const [ours, theirs] = [sentencesOf(a), sentencesOf(b)];
  const onlyIn = (some: typeof ours, others: typeof ours) =>
    [...some].filter(([text]) => !others.has(text)).map(([, words]) => words);
  const others = onlyIn(theirs, ours);
  return onlyIn(ours, theirs).some((one) => others.some((other) => differsInDetail(one, other)));
}

function sentencesOf({ opening }: Wording): Map<string, string[]> {
  const sentences = opening.split(SENTENCE_END).map((sentence) => termsOf(sentence));
  return new Map(sentences.map((words) => [words.join(' '), words]));
}

function differsInDetail(a: readonly string[], b: readonly string[]): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  let start = 0;
  while (start < short.length && short[start] === long[start]) {
    start++;
  }
  let end = 0;
  while (start + end < short.length && short.at(-1 - end) === long.at(-1 - end)) {
    end++;
  }
  const shared = start + end;
  if (shared < 3 || shared < 0.6 * long.length) {
    return false;
  }
  const added = long.slice(start, long.length - end);
  return shared < short.length || added.some((word) => NEGATIONS.has(word));
}
