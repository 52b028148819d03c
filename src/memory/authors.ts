import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../access/caller.ts';
import type { JsonObject } from '../pcp/json.ts';
import { type Author, authorKeyOf, editorsOf } from '../pcp/page-summary.ts';

const MAX_EDITORS = 10;

export function authorOf({ principal, onBehalfOf, client }: Caller): Author {
  return { principal, ...(onBehalfOf && { on_behalf_of: onBehalfOf }), client };
}

/**
 * Stamps `x_edited_by`. `source` goes on naming a page's creator, and text from anyone else must
 * not pass as theirs: an editor stays listed until the whole text is replaced.
 */
export function withEditor(
  { x_edited_by: _, ...frontmatter }: JsonObject,
  previous: { frontmatter: JsonObject },
  author: Author,
  replacesText: boolean,
): JsonObject {
  const source: Partial<Author> = previous.frontmatter.source ?? {};
  const isCreator = authorKeyOf(source) === authorKeyOf(author) && source.client === author.client;
  const earlier = replacesText ? [] : editorsOf(previous.frontmatter);
  const editors = [
    ...earlier.filter((editor) => !isDeepStrictEqual(editor, author)),
    ...(isCreator ? [] : [author]),
  ];
  return editors.length > 0
    ? { ...frontmatter, x_edited_by: editors.slice(-MAX_EDITORS) }
    : frontmatter;
}

/**
 * Who wrote a version that came from an archive, where only its stamps can tell. If its editors are
 * those of the version before, it may be the creator's or the last editor's.
 */
export function evidentWriter(
  { frontmatter }: { frontmatter: JsonObject },
  previous: { frontmatter: JsonObject } | undefined,
): Partial<Author> | undefined {
  const editors = editorsOf(frontmatter);
  if (editors.length === 0) {
    return frontmatter.source ?? undefined;
  }
  const hasNewEditor = previous && !isDeepStrictEqual(editors, editorsOf(previous.frontmatter));
  return hasNewEditor ? editors.at(-1) : undefined;
}
