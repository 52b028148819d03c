const FENCE = /^\s{0,12}(```|~~~)/;
const LINK = /\[\[([^[\]]{1,300})\]\]/g;
/** basic-memory's `- works_at [[Acme]]` and `- "works at" [[Acme]]`. */
const TYPED = /^\s{0,12}[-*+] (?:([A-Za-z][\w-]{0,40})|["']([A-Za-z][\w -]{0,40})["']) (?=\[\[)/;
const ATTACHMENT = /\.(png|jpe?g|gif|svg|webp|pdf|docx|csv|mp[34]|m4a|wav|mov|canvas|base)$/i;

export interface Wikilink {
  name: string;
  /** The word before it in a list item, as a relation's name. */
  type?: string;
}

/** Links to other pages, outside code. A heading or a label in one is left off. */
export function wikilinksIn(body: string): Wikilink[] {
  const links: Wikilink[] = [];
  if (!body.includes('[[')) {
    return links;
  }
  let fence: string | undefined;
  for (const line of body.split('\n')) {
    const mark = FENCE.exec(line)?.[1];
    if (fence || mark) {
      fence = mark === fence ? undefined : (fence ?? mark);
      continue;
    }
    const typed = TYPED.exec(line);
    for (const link of line.replace(/`[^`]{1,500}`/g, ' ').matchAll(LINK)) {
      const name = (link[1] ?? '')
        .replace(/(\\?\||#).*/, '')
        .replace(/\s+/g, ' ')
        .trim();
      const type = link.index === typed?.[0].length ? (typed[1] ?? typed[2]) : undefined;
      if (name && !ATTACHMENT.test(name)) {
        links.push({ name, type: type?.toLowerCase().replaceAll(' ', '_') });
      }
    }
  }
  return links;
}
