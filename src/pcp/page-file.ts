import { parseDocument, stringify } from 'yaml';
import { PcpError } from './errors.ts';
import type { Frontmatter } from './frontmatter.ts';
import { isJsonObject, type JsonObject, unicodeEscape } from './json.ts';
import { MAX_FRONTMATTER_BYTES } from './limits.ts';
import { invalidInput } from './validation.ts';

/** A page as an export holds it (PCP §8.2): `head` followed by `body`. */
export interface PageFile {
  frontmatter: Frontmatter;
  /** The frontmatter block with both fences, kept as written so that exports are byte-exact. */
  head: string;
  body: string;
}

/** JSON leaves these as they are, but YAML forbids some, and some readers end a line at the others. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

export function composePageFile(frontmatter: Frontmatter, body: string): PageFile {
  let yaml = toYaml(frontmatter, 'PLAIN');
  if (yaml.search(UNPRINTABLE) >= 0) {
    // An escape counts only inside quotes, so the keys need them too.
    yaml = toYaml(frontmatter, 'QUOTE_DOUBLE').replace(UNPRINTABLE, unicodeEscape);
  }
  return { frontmatter, head: `---\n${yaml}---\n`, body };
}

function toYaml(frontmatter: Frontmatter, defaultKeyType: 'PLAIN' | 'QUOTE_DOUBLE'): string {
  return stringify(frontmatter, {
    // Quoted, no reader takes "no" for a boolean or "1:30" for a number. `compat` sees to the keys.
    defaultStringType: 'QUOTE_DOUBLE',
    defaultKeyType,
    compat: 'yaml-1.1',
    doubleQuotedAsJSON: true,
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });
}

export function frontmatterTooLarge(): PcpError {
  const limit = `${MAX_FRONTMATTER_BYTES} bytes`;
  return new PcpError('too_large', `frontmatter holds at most ${limit}; put long text in the body`);
}

const FENCED_BLOCK = /^\uFEFF?---[ \t]*\r?\n((?:[^\n]*\n)*?)---[ \t]*(?:\r?\n|$)/;
const STARTS_WITH_KEY = /^\s*(?:#[^\n]*\n\s*)*["']?[\w-]+["']?:(?:\s|$)/;

/**
 * Splits a leading frontmatter block off a text. Prose between two horizontal rules is no such
 * block. One that is meant as YAML but does not parse throws, since PCP §5.2.2 forbids ignoring it.
 */
export function splitFrontmatter(text: string): { data?: JsonObject; body: string } {
  const [block, yaml] = FENCED_BLOCK.exec(text) ?? [];
  if (block === undefined || yaml === undefined) {
    return { body: text };
  }
  const opensWithKey = STARTS_WITH_KEY.test(yaml.slice(0, 2000));
  // The parser's time grows with the square of the number of keys.
  if (yaml.length > MAX_FRONTMATTER_BYTES) {
    if (opensWithKey) {
      throw frontmatterTooLarge();
    }
    return { body: text };
  }
  const { data, problem } = readYaml(yaml);
  if (isJsonObject(data)) {
    return { data, body: text.slice(block.length) };
  }
  if (problem && opensWithKey) {
    throw invalidInput([
      `the frontmatter block is not valid YAML (${problem}); put quotes around values that hold ` +
        'a colon, or pass the keys as the frontmatter argument',
    ]);
  }
  return { body: text };
}

/** The parser's own messages quote the text, so only its error codes are passed on. */
function readYaml(yaml: string): { data?: unknown; problem?: string } {
  try {
    const document = parseDocument(yaml, { schema: 'core', logLevel: 'silent' });
    const [error] = document.errors;
    if (error) {
      const line = (error.linePos?.[0].line ?? 0) + 1;
      return { problem: `${error.code.toLowerCase().replaceAll('_', ' ')} on line ${line}` };
    }
    return { data: document.toJS({ maxAliasCount: 20 }) };
  } catch {
    return { problem: 'an unknown alias, too many aliases or too much nesting' };
  }
}
