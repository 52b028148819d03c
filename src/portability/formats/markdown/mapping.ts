import { frontmatterKeys, isExtensionKey } from '../../../pcp/frontmatter.ts';
import type { JsonObject } from '../../../pcp/json.ts';
import { dateOrTimeFrom, utcFrom } from '../../import/times.ts';
import { Unreadable } from '../../import/unreadable.ts';

/** PCP's own times. One that cannot be read makes the page invalid (§8.7.3 item 8). */
const TIMES = new Map([
  ['updated', utcFrom],
  ['recorded_at', utcFrom],
  ['expires', utcFrom],
  ['valid_from', dateOrTimeFrom],
  ['valid_until', dateOrTimeFrom],
]);

const MODIFIED = /^(modified|(date|last)[ _-]?(modified|updated)|(updated|modified)_at|lastmod)$/;
const CREATED = /^(created|created_at|date|date[ _-]?created|creation[ _-]?date)$/;
const SCHEMAS = new Map(Object.entries(frontmatterKeys));

export interface Mapped {
  frontmatter: JsonObject;
  fields: JsonObject;
  notes: string[];
}

/** Each value goes to a PCP key that it fits, or else to `fields` (PCP §8.7.3 item 10). */
export function mapFrontmatter(data: JsonObject): Mapped {
  const mapped: Mapped = { frontmatter: {}, fields: {}, notes: [] };
  const { frontmatter, fields } = mapped;
  for (const [key, given] of Object.entries(data).filter(([, value]) => value !== null)) {
    const name = isExtensionKey(key) ? key : key.toLowerCase();
    const value = normalize(name, given);
    const fits = SCHEMAS.get(name)?.safeParse(value).success ?? isExtensionKey(name);
    if (fits && !Object.hasOwn(frontmatter, name)) {
      frontmatter[name] = value;
    } else {
      fields[key] = given;
    }
  }
  // Whatever was meant by a word that PCP does not know, it was not "show this to everyone".
  if (Object.keys(fields).some((key) => key.toLowerCase() === 'sensitivity')) {
    frontmatter.sensitivity = 'sensitive';
  }
  frontmatter.updated ??= takeTime(mapped, MODIFIED, utcFrom);
  frontmatter.source ??= sourceAt(takeTime(mapped, CREATED, dateOrTimeFrom));
  return mapped;
}

export function sourceAt(at: string | undefined): JsonObject | undefined {
  return at ? { at } : undefined;
}

function normalize(name: string, value: unknown): unknown {
  const time = TIMES.get(name);
  if (time) {
    return time(value, name);
  }
  if (name === 'title' && typeof value !== 'object') {
    return String(value).trim();
  }
  return name === 'tags' ? tagsFrom(value) : value;
}

/** From a list, or from a text with commas or with a # before each. */
function tagsFrom(value: unknown): unknown {
  const items = Array.isArray(value) ? value : String(value).split(/,|\s(?=#)/);
  const isNested = [value].flat().some((item) => typeof item === 'object' && item !== null);
  const tags = items.map((item) => String(item ?? '').replace(/^[\s#[]+|[\s\]]{1,8}$/g, ''));
  return isNested ? value : [...new Set(tags.filter(Boolean))];
}

/** Another tool's date. One that cannot be read stays in `fields`, and the report says why. */
function takeTime(mapped: Mapped, names: RegExp, read: typeof utcFrom): string | undefined {
  for (const [key, value] of Object.entries(mapped.fields)) {
    try {
      const time = names.test(key.toLowerCase()) ? read(value, key) : undefined;
      if (time) {
        delete mapped.fields[key];
        return time;
      }
    } catch (cause) {
      if (!(cause instanceof Unreadable)) {
        throw cause;
      }
      mapped.notes.push(cause.message);
    }
  }
  return undefined;
}
