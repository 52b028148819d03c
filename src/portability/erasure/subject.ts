import { isExtensionKey } from '../../pcp/frontmatter.ts';
import type { PageContent } from '../../store/context/page-sealing.ts';

/** Where words stand apart, a subject must be whole words: "Ann" is not in "planning". */
const SPACED_LETTER = String.raw`[\p{N}\p{M}\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]`;

export function normalizeSubject(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}

/** Finds a phrase in any letter case and across line breaks, and never its single words. */
export class Subject {
  readonly #pattern: RegExp;
  readonly length: number;

  constructor(phrase: string) {
    const text = normalizeSubject(phrase);
    const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
    const before = new RegExp(`^${SPACED_LETTER}`, 'u').test(text) ? `(?<!${SPACED_LETTER})` : '';
    const after = new RegExp(`${SPACED_LETTER}$`, 'u').test(text) ? `(?!${SPACED_LETTER})` : '';
    this.#pattern = new RegExp(before + literal + after, 'u');
    this.length = text.length;
  }

  /** In any string of a JSON value, member names included. */
  isIn(value: unknown): boolean {
    if (typeof value === 'string' || typeof value === 'number') {
      return this.#pattern.test(normalizeSubject(String(value)));
    }
    return Array.isArray(value)
      ? value.some((item) => this.isIn(item))
      : typeof value === 'object' && value !== null && this.isIn(Object.entries(value));
  }

  isInPage({ path, body, frontmatter }: PageContent): boolean {
    const { title, tags, source, derived_from = [], relations = [] } = frontmatter;
    const paths = [path, ...derived_from, ...relations.map(({ target }) => target)];
    const own = Object.keys(frontmatter).filter(
      (key) => isExtensionKey(key) && key !== 'x_edited_by',
    );
    return this.isIn([
      body,
      title,
      tags,
      source?.session,
      own.map((key) => frontmatter[key]),
      paths,
      // A path spells "Noor Khan" as noor-khan.
      paths.map((text) => text.replace(/[-_.]/g, ' ')),
    ]);
  }

  /** Read as UTF-8, with JSON's and YAML's escapes for other characters undone. */
  async isInStream(chunks: AsyncIterable<Uint8Array>): Promise<boolean> {
    const decoder = new TextDecoder();
    let text = '';
    for await (const chunk of chunks) {
      // An escape is six characters for one, so this much covers a phrase cut between two chunks.
      text = text.slice(-8 * this.length) + decoder.decode(chunk, { stream: true });
      const unescaped = text
        .replace(/\\u([0-9a-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
        .replace(/\\[nrt]/g, ' ');
      if (this.isIn([text, unescaped])) {
        return true;
      }
    }
    return false;
  }
}
