const TITLE_LENGTH = 80;

/** The first line that says something, without its Markdown marks, cut at a word. */
export function titleFrom(body: string): string | undefined {
  const line = /^.*[\p{L}\p{N}].*$/mu.exec(body.slice(0, 2000))?.[0];
  const words = line
    ?.replace(/^[\s#>*+-]+/, '')
    .replace(/\*\*|`/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  const characters = [...(words ?? '').toWellFormed()];
  if (characters.length <= TITLE_LENGTH) {
    return characters.join('') || undefined;
  }
  const cut = characters.slice(0, TITLE_LENGTH - 1).join('');
  return `${cut.replace(/ \S{0,20}$/, '')}…`;
}
