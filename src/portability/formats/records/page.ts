import { type JsonObject, withoutAbsent } from '../../../pcp/json.ts';
import { sha256OfRecord } from '../../import/content.ts';
import type { IncomingPage } from '../../import/format.ts';
import { pathFor } from '../../import/paths.ts';
import { utcFrom } from '../../import/times.ts';
import { Unreadable } from '../../import/unreadable.ts';
import type { Found } from './json.ts';
import { lineOf, paragraphs } from './values.ts';

/** Leaves room in a page's frontmatter for its stamps and its relations. */
const MAX_FIELD_BYTES = 3000;

export interface Draft {
  path: string;
  id?: unknown;
  body: string;
  frontmatter: JsonObject;
  fields?: JsonObject;
  note?: string;
}

/** Under the record's id, or under its hash if it has none. */
export function pathOfRecord(folder: string, id: unknown, record: JsonObject): string {
  return pathFor(folder, lineOf(id) ?? sha256OfRecord(record).slice(0, 16));
}

/** Some tools write a zero for "never". */
export function timeIn(record: JsonObject, key: string): string | undefined {
  return utcFrom(record[key] || undefined, key)?.replace(/\.0+Z$/, 'Z');
}

/** `updated` and `source.at`, from the members with these names. */
export function datesOf(record: JsonObject, created: string, updated: string, source = {}) {
  const at = timeIn(record, created);
  return { updated: timeIn(record, updated) ?? at, source: withoutAbsent({ ...source, at }) };
}

/** The page for one record. Values too large for its frontmatter go at the end of its text. */
export function pageOf({ source, record }: Found, draft: Draft): IncomingPage {
  if (draft.body.trim() === '') {
    throw new Unreadable('has no text');
  }
  const json = JSON.stringify(withoutAbsent(draft.fields ?? {}), (_, value) =>
    typeof value === 'string' ? value.toWellFormed() : value,
  );
  const fits = Buffer.byteLength(json) <= MAX_FIELD_BYTES;
  return {
    ...draft,
    source,
    id: lineOf(draft.id),
    frontmatter: { ...draft.frontmatter, title: lineOf(draft.frontmatter.title, 300) },
    body: fits ? draft.body : paragraphs(draft.body, `    ${json}\n`),
    fields: fits ? JSON.parse(json) : undefined,
    sha256: sha256OfRecord(record),
  };
}
