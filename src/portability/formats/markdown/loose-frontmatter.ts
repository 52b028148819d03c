import { parseDocument } from 'yaml';
import { isJsonObject, type JsonObject } from '../../../pcp/json.ts';

/** Leaves room in a page's frontmatter for its stamps and its links. */
export const MAX_BLOCK_BYTES = 8 * 1024;

const OPENING = /^\s{0,20}---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\n|$)/m;
const KEY = /^["']?([\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,60})["']?:(?!\/\/)/u;
/** `tags: #a #b` or `- #a`, which YAML would drop as a comment. */
const HASH_VALUE = /^([\w-]{1,60}:|[ \t]{0,8}-(?= #\S+$))[ \t]{0,8}(#\S.*)$/gm;

/**
 * Splits off a frontmatter block as people write it, and loses nothing: where the block is no YAML,
 * each key is read by itself, and what belongs to no key is kept as `unparsed`.
 */
export function readFrontmatter(text: string): { data: JsonObject; body: string } {
  const opening = OPENING.exec(text)?.[0];
  const rest = text.slice(opening?.length);
  const closing = opening ? CLOSING.exec(rest) : null;
  if (!closing || closing.index > MAX_BLOCK_BYTES) {
    return { data: {}, body: text };
  }
  const block = rest
    .slice(0, closing.index)
    .replace(HASH_VALUE, (_, lead, value) => `${lead} ${JSON.stringify(value.trim())}`);
  const body = rest.slice(closing.index + closing[0].length);
  const data = parse(block);
  if (data || block.trim() === '') {
    return { data: data ?? {}, body };
  }
  const first = block.split('\n').find((line) => /^\s*[^\s#]/.test(line)) ?? '';
  // Anything else is prose between two rules.
  return KEY.test(first.trim()) ? { data: keyByKey(block), body } : { data: {}, body: text };
}

function keyByKey(block: string): JsonObject {
  const data = new Map<string, unknown>();
  const unparsed: string[] = [];
  for (const entry of block.trim().split(/\n(?=[^\s-])/)) {
    const [label, key] = KEY.exec(entry) ?? [];
    if (!label || !key || data.has(key) || ['unparsed', '__proto__'].includes(key)) {
      unparsed.push(entry);
    } else {
      const value = entry.slice(label.length);
      const parsed = parse(`value: ${value.replace(/^\t+/gm, '  ')}`);
      data.set(key, parsed && Object.keys(parsed).length === 1 ? parsed.value : value.trim());
    }
  }
  return { ...Object.fromEntries(data), ...(unparsed.length > 0 && { unparsed }) };
}

function parse(yaml: string): JsonObject | undefined {
  try {
    const document = parseDocument(yaml, { schema: 'core', logLevel: 'silent', stringKeys: true });
    const data = document.errors.length === 0 && document.toJS({ maxAliasCount: 20 });
    return isJsonObject(data) ? JSON.parse(JSON.stringify(data, refuseUnstorable)) : undefined;
  } catch {
    return undefined;
  }
}

/** Such a value is kept as the text that it was written as. */
function refuseUnstorable(key: string, value: unknown): unknown {
  const isInexact = typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  const isBroken = typeof value === 'string' && !value.isWellFormed();
  if (isInexact || isBroken || key === '__proto__') {
    throw new RangeError('JSON cannot hold this');
  }
  return value;
}
