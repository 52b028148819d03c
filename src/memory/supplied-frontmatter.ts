import { z } from 'zod';
import { frontmatterKeys, isExtensionKey, sourceSchema } from '../pcp/frontmatter.ts';
import { isJsonObject, type JsonObject, without } from '../pcp/json.ts';
import { splitFrontmatter } from '../pcp/page-file.ts';
import { invalidInput } from '../pcp/validation.ts';

/** Whatever a client sends for these is ignored (PCP §5.2.3). */
const STAMPED = ['updated', 'recorded_at', 'id', 'review', 'x_edited_by'];
const STAMPED_IN_SOURCE = ['principal', 'on_behalf_of', 'client'];

/** Leaving these out never downgrades, moves or disowns a page (PCP §5.2.2). */
const KEPT_WHEN_LEFT_OUT = ['title', 'sensitivity', 'partition', 'source'];

const keys = frontmatterKeys;
const { origin, basis, session, at } = sourceSchema.shape;

/** Open, so that stamped and `x_` keys pass. The finished frontmatter is checked strictly. */
export const suppliedFrontmatterSchema = z.looseObject({
  title: keys.title.optional().describe('Short and specific. Required for a new page.'),
  type: keys.type.describe('episodic: an event. semantic: a lasting fact. procedural: a how-to.'),
  tags: keys.tags,
  sensitivity: keys.sensitivity.describe('sensitive hides the page from most assistants.'),
  lifecycle: keys.lifecycle,
  confidence: keys.confidence,
  importance: keys.importance,
  valid_from: keys.valid_from.describe('When the fact became true: a date or an RFC 3339 time.'),
  valid_until: keys.valid_until.describe('When it stops being true. The page is kept.'),
  expires: keys.expires.describe('A UTC time after which the page is gone for good.'),
  partition: keys.partition,
  source: z
    .looseObject({ origin, basis, session, at: at.describe('When it happened.') })
    .optional(),
  derived_from: keys.derived_from.describe('Paths of the pages that this one was made from.'),
  relations: keys.relations.describe(
    'Links to paths. rel is contradicts, refines, about, supersedes, holdall:caused_by, ' +
      'holdall:supports, holdall:related or holdall:follows.',
  ),
  x_pinned: z.boolean().optional().describe('True for what must never fade, such as an allergy.'),
});

/** Takes the frontmatter from the argument or from a block that opens the body (PCP §5.2.2). */
export function readSupplied(input: { body: string; frontmatter?: JsonObject }): {
  body: string;
  supplied?: JsonObject;
} {
  const { data, body } = splitFrontmatter(input.body);
  if (data && input.frontmatter) {
    throw invalidInput([
      'body: opens with a frontmatter block; give that or frontmatter, not both',
    ]);
  }
  const given = input.frontmatter ?? data;
  if (!given) {
    return { body };
  }
  const supplied = without(given, STAMPED);
  if (isJsonObject(supplied.source)) {
    supplied.source = without(supplied.source, STAMPED_IN_SOURCE);
  }
  return { body, supplied };
}

/** The keys that a replacement drops by not naming them. A key sent blank is named, and stays. */
export function keysLeftOut(stored: JsonObject, supplied: JsonObject): string[] {
  return Object.keys(stored).filter(
    (key) => isClearable(key) && !isExtensionKey(key) && !(key in supplied),
  );
}

export function mergeFrontmatter(
  stored: JsonObject,
  supplied: JsonObject,
  cleared: readonly string[],
): JsonObject {
  const merged = { ...without(stored, cleared), ...withoutBlanks(supplied) };
  if (isJsonObject(supplied.source) && isJsonObject(stored.source)) {
    merged.source = { ...stored.source, ...withoutBlanks(supplied.source) };
  }
  return merged;
}

export function isClearable(key: string): boolean {
  const isKey = Object.hasOwn(frontmatterKeys, key) || isExtensionKey(key);
  return isKey && !STAMPED.includes(key) && !KEPT_WHEN_LEFT_OUT.includes(key);
}

/** `null` is a value of its own only under a key that PCP does not define. */
export function withoutBlanks(object: JsonObject): JsonObject {
  const isSet = ([name, value]: [string, unknown]): boolean =>
    value !== undefined && (value !== null || isExtensionKey(name));
  return Object.fromEntries(Object.entries(object).filter(isSet));
}
