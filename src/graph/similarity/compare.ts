import { withoutTurnHeadings } from '../../memory/conversation/format.ts';
import { queryTermsOf, termsOf } from '../../search/text/terms.ts';

/** Only a page's opening is compared, which bounds what a write can cost. */
const OPENING_LENGTH = 1200;
const SENTENCE_END = /[.!?]\s|[\n。！？]/;
const LINK = /\[\[[^[\]]*\]\]|\]\([^()\s]*\)|https?:\/\/\S+/g;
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
  /** Its words outside links. */
  prose: ReadonlySet<string>;
  /** What follows its first negation, if it has one. */
  denied?: readonly string[];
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
      const negation = words.findIndex((word) => NEGATIONS.has(word));
      const denied = negation < 0 ? undefined : words.slice(negation + 1);
      const unlinked = text.replace(LINK, ' ');
      const prose = new Set(unlinked === text ? words : termsOf(unlinked));
      return [words.join(' '), { text, words: new Set(words), prose, denied }];
    }),
  );
  return wording.sentences;
}

function differsInDetail(a: Sentence, b: Sentence): boolean {
  // A link can be the detail that differs. But to point at the same page is not to say the same.
  if (!areAlike(a.words, b.words) || !areAlike(a.prose, b.prose)) {
    return false;
  }
  const [short, long] = a.words.size <= b.words.size ? [a, b] : [b, a];
  // Its words without "the", "is" and their like.
  const telling = queryTermsOf(short.text);
  const sharesSubject = telling.some((word) => short.prose.has(word) && long.prose.has(word));
  const swapsDetail = telling.some((word) => !long.words.has(word));
  return sharesSubject && (swapsDetail || denies(a, b) || denies(b, a));
}

function areAlike(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const shared = [...a].filter((word) => b.has(word)).length;
  return (
    shared >= Math.max(2, Math.min(a.size, b.size) * MIN_SHARE_OF_SHORTER) &&
    shared >= Math.max(a.size, b.size) * MIN_SHARE_OF_LONGER
  );
}

/** "Tea with lemon, no sugar" only adds to "tea with lemon". Some languages put "not" last. */
function denies({ denied }: Sentence, other: Sentence): boolean {
  if (!denied || other.denied) {
    return false;
  }
  return denied.length === 0 || denied.some((word) => other.words.has(word));
}
