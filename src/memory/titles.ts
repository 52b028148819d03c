const TITLE_LENGTH = 80;
const SLUG_LENGTH = 48;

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

/** A valid path segment. Different titles can share one, so whoever uses it must check. */
export function slugOf(title: string): string {
  const slug = title
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, SLUG_LENGTH)
    .replace(/^-|-$/g, '');
  return slug || 'note';
}
