import { isDeepStrictEqual } from 'node:util';
import type { Draft } from '../../memory/save.ts';
import type { Frontmatter } from '../../pcp/frontmatter.ts';
import { isJsonObject, type JsonObject, withoutAbsent } from '../../pcp/json.ts';
import { composePageFile, splitFrontmatter } from '../../pcp/page-file.ts';
import { readFrontmatter } from '../formats/markdown/loose-frontmatter.ts';
import { mapFrontmatter } from '../formats/markdown/mapping.ts';
import { defaultTitle } from '../formats/markdown/notes.ts';
import { decodeText } from '../import/text.ts';

/** Holdall's own record of a page. No file shows it, and none can change it. */
const STAMPS = new Set([
  ...['id', 'updated', 'recorded_at', 'partition', 'source', 'review'],
  ...['x_import', 'x_edited_by', 'x_former_paths', 'x_fields'],
]);

/** Holdall may set these by itself, so a file that lacks one has not removed it. */
const KEPT_WHEN_LEFT_OUT = new Set(['title', 'sensitivity', 'derived_from', 'relations']);

/** What a file says, however it was saved. */
export interface Note {
  /** Of the page that the file was written from. */
  id?: string;
  /** Keys that PCP has no place for, such as Obsidian's `aliases`, are under `x_fields`. */
  frontmatter: JsonObject;
  body: string;
}

export function readNote(bytes: Buffer): Note {
  const { data, body } = split(decodeText(bytes));
  const mapped = withoutAbsent(mapFrontmatter(data).frontmatter);
  const stated = pick(mapped, (key) => !STAMPS.has(key));
  const id = typeof mapped.id === 'string' ? mapped.id : undefined;
  const isExported = id !== undefined && 'recorded_at' in mapped;

  const fields = pick(data, (key) => {
    const isOurs = isExported ? STAMPS.has(key) : key === 'id' && id?.startsWith('pg_');
    return !isOurs && !Object.hasOwn(stated, key) && !Object.hasOwn(stated, key.toLowerCase());
  });
  const all = { ...(isExported && isJsonObject(data.x_fields) && data.x_fields), ...fields };
  const x_fields = Object.keys(all).length > 0 ? all : undefined;
  return { id, body, frontmatter: withoutAbsent({ ...stated, x_fields }) };
}

/** A page's own frontmatter can be longer than a block that the loose reader takes. */
function split(text: string): { data: JsonObject; body: string } {
  const loose = readFrontmatter(text);
  const isMissed = loose.body === text && text.startsWith('---\nid: ');
  return isMissed ? { data: {}, ...splitFrontmatter(text) } : loose;
}

export function fileTextOf({ frontmatter, body }: Draft): string {
  const stated = pick(frontmatter, (key) => !STAMPS.has(key));
  const fields = isJsonObject(frontmatter.x_fields) ? frontmatter.x_fields : {};
  // A note's own `id` keeps its place, but no field may overrule a key of the page.
  const shown = { id: frontmatter.id, ...stated, ...fields, ...stated };
  return composePageFile(shown as Frontmatter, body).head + body;
}

/** What a page becomes when its file, once called `oldName`, says this. */
export function withNote(page: Draft, note: Note, name: string, oldName = name): Draft {
  const isKept = (key: string) =>
    key !== 'x_fields' && (STAMPS.has(key) || KEPT_WHEN_LEFT_OUT.has(key));
  const kept = pick(page.frontmatter, isKept);
  const frontmatter = { ...kept, ...note.frontmatter };
  // Sync writes the title into a file, where it must not outlast the name that it came from.
  const isOutdated = name !== oldName && note.frontmatter.title === kept.title;
  const isOpen = note.frontmatter.title === undefined || isOutdated;
  if (isOpen && kept.title === defaultTitle(oldName, page.body)) {
    frontmatter.title = defaultTitle(name, note.body);
  }
  return { path: page.path, body: note.body, frontmatter };
}

export function says(note: Note, name: string, page: Draft): boolean {
  const { frontmatter, body } = withNote(page, note, name);
  return body === page.body && isDeepStrictEqual(frontmatter, page.frontmatter);
}

/** Takes each side's changes, to the body and key by key. Undefined if both changed the same. */
export function merge(base: Draft | undefined, ours: Draft, theirs: Draft): Draft | undefined {
  const partsOf = (draft?: Draft): JsonObject => ({ ...draft?.frontmatter, body: draft?.body });
  const [was, mine, merged] = [partsOf(base), partsOf(ours), partsOf(theirs)];
  for (const key of new Set([...Object.keys(was), ...Object.keys(mine)])) {
    if (isDeepStrictEqual(was[key], merged[key])) {
      merged[key] = mine[key];
    } else if (![was[key], merged[key]].some((value) => isDeepStrictEqual(value, mine[key]))) {
      return undefined;
    }
  }
  const frontmatter = pick(merged, (key) => key !== 'body' && merged[key] !== undefined);
  return { path: theirs.path, frontmatter, body: String(merged.body) };
}

function pick(object: JsonObject, isWanted: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => isWanted(key)));
}
