import { stem } from 'porter2';
import { BASE_FORMS } from './irregular-forms.ts';
import { STOP_WORDS } from './stop-words.ts';

const MAX_TERM_LENGTH = 64;
const MAX_KNOWN_WORDS = 100_000;

const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
const UNSPACED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** A run ends where the kind of script changes, so a Latin word is found inside Chinese text. */
const RUN = new RegExp(
  String.raw`([${CJK}]+)|([${UNSPACED}]+)|(?:(?![${CJK}${UNSPACED}])[\p{L}\p{N}][\p{M}]*)+`,
  'gu',
);
const HAN = /\p{sc=Han}/u;
const NOT_ASCII = /\P{ASCII}/u;
const POSSESSIVE = /['’]s\b/g;
/** Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and soft hyphens. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u05b0-\u05bd]|[\u064b-\u0652]|\u00ad/g;
/** Letters that Unicode does not decompose, as people type them on other keyboards. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
};

let segmenter: Intl.Segmenter | undefined;

/** The terms under which a text is indexed, repeats included. */
export function termsOf(text: string): string[] {
  return wordsOf(text, splitIndexedRun).map(toTerm);
}

/** A `termsOf` for one pass over many texts. It keeps the words that it has stemmed. */
export function termsOfMany(): (text: string) => string[] {
  const known = new Map<string, string>();
  function termOf(word: string): string {
    let term = known.get(word);
    if (term === undefined) {
      term = toTerm(word);
      if (known.size < MAX_KNOWN_WORDS) {
        known.set(word, term);
      }
    }
    return term;
  }
  return (text) => wordsOf(text, splitIndexedRun).map(termOf);
}

/** Whole words in plain letters, with no stemming. */
export function foldedWordsOf(text: string): string[] {
  return wordsOf(text, (characters) => [characters.join('')]);
}

/** A query is plain text: no character has a special meaning. */
export function queryTermsOf(query: string): string[] {
  const words = wordsOf(query, splitQueryRun);
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  return [...new Set((telling.length > 0 ? telling : words).map(toTerm))];
}

function wordsOf(text: string, splitCjk: (characters: string[]) => string[]): string[] {
  if (!NOT_ASCII.test(text)) {
    const lowered = text.toLowerCase().replace(POSSESSIVE, '');
    return lowered.match(/[a-z0-9]+/g) ?? [];
  }
  return [...fold(text).matchAll(RUN)].flatMap(([word, cjk, unspaced]) => {
    if (cjk) {
      return splitCjk([...cjk]);
    }
    return unspaced ? splitByDictionary(unspaced) : word;
  });
}

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(OPTIONAL_MARKS, '')
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(POSSESSIVE, '')
    .normalize('NFC');
}

function splitIndexedRun(characters: string[]): string[] {
  return [...characters, ...pairsOf(characters)];
}

/** One or two characters are a word. A longer run may also hold words of a single character. */
function splitQueryRun(characters: string[]): string[] {
  if (characters.length <= 2) {
    return [characters.join('')];
  }
  return [...pairsOf(characters), ...characters.filter((character) => HAN.test(character))];
}

function pairsOf(characters: string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character);
}

function splitByDictionary(run: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  return [...segmenter.segment(run)].filter((part) => part.isWordLike).map((part) => part.segment);
}

function toTerm(word: string): string {
  if (word.length > MAX_TERM_LENGTH) {
    return word.slice(0, MAX_TERM_LENGTH);
  }
  return /^[a-z]+$/.test(word) ? stem(BASE_FORMS.get(word) ?? word) : word;
}
