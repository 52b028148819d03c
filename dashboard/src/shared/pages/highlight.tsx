const WORD = /[\p{L}\p{N}]{2,}/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const TURN_OPENING = /^### ([^·\n]+?)(?: · .*)?\r?\n\r?\n>/gm;
const MARKS = /^[ |:-]{3,}$|^ *(?:(?:#+|[-*>])(?: |$))+|\*\*|!?\[\[|\]\]|^\||\|$/gm;
const LEAD_IN = 50;

/** Search goes by stems, so a word is also marked with another ending, and the last with any. */
function patternOf(query: string): RegExp | undefined {
  const words = (query.match(WORD) ?? []).map((word, index, all) =>
    UNSPACED.test(word)
      ? word
      : `(?<![\\p{L}\\p{N}])${word.replace(/(?<=.{3})(ing|ed|ies|es|s|y)$/i, '')}\\p{L}${index === all.length - 1 ? '*' : '{0,4}'}`,
  );
  return words.length > 0 ? new RegExp(`(${words.join('|')})`, 'iu') : undefined;
}

/** A passage as one run of text, from shortly before its first match. */
export function excerptOf(passage: string, query: string): string {
  const text = passage.replace(TURN_OPENING, '$1:').replace(MARKS, '').replace(/\s+/g, ' ');
  const first = patternOf(query)?.exec(text)?.index ?? 0;
  const space = text.indexOf(' ', first - LEAD_IN);
  const start = space >= 0 && space < first ? space + 1 : first;
  return first > LEAD_IN ? `…${text.slice(start)}` : text;
}

export function Highlighted({ text, query }: { text: string; query: string }) {
  const pattern = patternOf(query);
  let position = 0;
  return (pattern ? text.split(pattern) : [text]).map((part, index) => {
    position += part.length;
    return index % 2 === 1 ? <mark key={position}>{part}</mark> : part;
  });
}
