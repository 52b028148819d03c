import { withoutTurnHeadings } from '../../memory/conversation/format.ts';
import { queryTermsOf, termsOf } from '../../search/text/terms.ts';

/** Only a page's opening is compared, which bounds what a write can cost. */
const OPENING_LENGTH = 1200;
const SENTENCE_END = /[.!?]\s|[\n。！？]/;
const MIN_SHARE_OF_SHORTER = 0.65;
const MIN_SHARE_OF_LONGER = 0.5;
/** As terms: stemmed, and without accents. */
const NEGATIONS = new Set(
  'not no never t cannot nicht kein nie ne pas jamai nunca nao non niet geen 不 没'.split(' '),
);

export interface Wording {
  opening: string;
  terms: readonly string[];
  /** Kept by `mayConflict`, since one text is compared with several. */
  sentences?: Map<string, Sentence>;
}

interface Sentence {
  text: string;
  words: ReadonlySet<string>;
  denies: boolean;
}

export function wordingOf(title: string, body: string): Wording {
  // Speakers and times would make every conversation a near copy of every other.
  const opening = withoutTurnHeadings(body.slice(0, OPENING_LENGTH));
  return { opening, terms: queryTermsOf(`${title}\n${opening}`) };
}

/** The share of their words that both have, from 0 to 1. */
export function overlapOf(a: Wording, b: Wording): number {
  const known = new Set(a.terms);
  const shared = b.terms.filter((term) => known.has(term)).length;
  return shared && (2 * shared) / (a.terms.length + b.terms.length);
}

/** Whether a sentence of one is a sentence of the other with details swapped or denied. */
export function mayConflict(a: Wording, b: Wording): boolean {
  const [ours, theirs] = [sentencesOf(a), sentencesOf(b)];
  const onlyIn = (some: typeof ours, others: typeof ours) =>
    [...some].filter(([text]) => !others.has(text)).map(([, sentence]) => sentence);
  const others = onlyIn(theirs, ours);
  return onlyIn(ours, theirs).some((one) => others.some((other) => differsInDetail(one, other)));
}

function sentencesOf(wording: Wording): Map<string, Sentence> {
  wording.sentences ??= new Map(
    wording.opening.split(SENTENCE_END).map((text) => {
      const words = termsOf(text);
      const denies = words.some((word) => NEGATIONS.has(word));
      return [words.join(' '), { text, words: new Set(words), denies }];
    }),
  );
  return wording.sentences;
}

function differsInDetail(a: Sentence, b: Sentence): boolean {
  const [short, long] = a.words.size <= b.words.size ? [a, b] : [b, a];
  const shared = [...short.words].filter((word) => long.words.has(word)).length;
  const isAlike =
    shared >= Math.max(2, short.words.size * MIN_SHARE_OF_SHORTER) &&
    shared >= long.words.size * MIN_SHARE_OF_LONGER;
  if (!isAlike) {
    return false;
  }
  // Its words without "the", "is" and their like.
  const telling = queryTermsOf(short.text);
  const sharesSubject = telling.some((word) => long.words.has(word));
  const swapsDetail = telling.some((word) => !long.words.has(word));
  return sharesSubject && (swapsDetail || a.denies !== b.denies);
}
