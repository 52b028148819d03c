import { isUtf8 } from 'node:buffer';
import { isScalar, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { PcpError } from '../../pcp/errors.ts';
import { frontmatterSchema } from '../../pcp/frontmatter.ts';
import type { PageFile } from '../../pcp/page-file.ts';
import { invalidInput, validate } from '../../pcp/validation.ts';

const MAX_HEAD_LENGTH = 256 * 1024;
const MAX_LINE_BYTES = 2 ** 20;
const NEWLINE = 0x0a;

function textOf(bytes: Buffer): string {
  if (!isUtf8(bytes)) {
    throw invalidInput(['is not UTF-8']);
  }
  const text = bytes.toString();
  if (text.startsWith('\uFEFF')) {
    throw invalidInput(['starts with a byte order mark']);
  }
  return text;
}

/** PCP §8.2 item 1. `head` and `body` together are the file again, byte for byte. */
export function parsePageFile(bytes: Buffer): PageFile {
  const text = textOf(bytes);
  const closing = /^---\r?\n/.test(text) ? /\n---(\r?\n|$)/.exec(text) : null;
  if (!closing) {
    throw invalidInput(['does not start with a frontmatter block between two "---" lines']);
  }
  if (closing.index > MAX_HEAD_LENGTH) {
    throw new PcpError('too_large', 'has more than 256 KiB of frontmatter');
  }
  const yaml = text.slice(text.indexOf('\n') + 1, closing.index + 1);
  const end = closing.index + closing[0].length;
  return {
    frontmatter: validate(frontmatterSchema, parseYaml(yaml)),
    head: text.slice(0, end),
    body: text.slice(end),
  };
}

function parseYaml(yaml: string): unknown {
  try {
    // The parser's own search for repeated keys takes quadratic time.
    const options = { schema: 'core', resolveKnownTags: false, uniqueKeys: false };
    const document = parseDocument(yaml, { ...options, logLevel: 'silent' });
    let isSound = document.errors.length === 0;
    visit(document, {
      Map(_, { items }) {
        const keys = items.map(({ key }) => (isScalar(key) ? String(key.value) : key));
        isSound &&= new Set(keys).size === keys.length;
      },
    });
    if (isSound) {
      return document.toJS({ maxAliasCount: 20 });
    }
  } catch {
    // Too deep, or too many aliases. The parser's own message would quote the page.
  }
  throw invalidInput(['its frontmatter is not valid YAML, or repeats a key']);
}

export function parseJson(bytes: Buffer): unknown {
  const text = textOf(bytes);
  try {
    return JSON.parse(text);
  } catch {
    throw invalidInput(['is not valid JSON']);
  }
}

/** Checked, but with its members in their own order. */
export function parseJsonAs<T>(schema: z.ZodType<T>, bytes: Buffer): T {
  const value = parseJson(bytes);
  validate(schema, value);
  return value as T;
}

/** The lines of a JSON Lines file that are not blank, without their line feeds. */
export async function* linesOf(content: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  const isFilled = (line: Buffer) => line.some((byte) => byte > 0x20);
  for await (const chunk of content) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
      const line = rest.subarray(0, end);
      rest = rest.subarray(end + 1);
      if (isFilled(line)) {
        yield line;
      }
    }
    if (rest.length > MAX_LINE_BYTES) {
      throw new PcpError('too_large', 'has a line of more than 1 MiB');
    }
  }
  if (isFilled(rest)) {
    yield rest;
  }
}
