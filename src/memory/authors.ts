import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../access/caller.ts';
import type { JsonObject } from '../pcp/json.ts';
import { type Author, editorsOf } from '../pcp/page-summary.ts';
import type { Page } from '../store/context/page-sealing.ts';

const MAX_EDITORS = 10;

export function authorOf({ principal, client }: Caller): Author {
  return { principal, client };
}

/**
 * Stamps `x_edited_by`. `source` goes on naming a page's creator, and text from anyone else must
 * not pass as theirs: an editor stays listed until the whole text is replaced.
 */
export function withEditor(
  { x_edited_by: _, ...frontmatter }: JsonObject,
  previous: Page,
  caller: Caller,
  replacesText: boolean,
): JsonObject {
  const author = authorOf(caller);
  const { source } = previous.frontmatter;
  const isCreator = source?.principal === author.principal && source.client === author.client;
  const earlier = replacesText ? [] : editorsOf(previous.frontmatter);
  const editors = [
    ...earlier.filter((editor) => !isDeepStrictEqual(editor, author)),
    ...(isCreator ? [] : [author]),
  ];
  return editors.length > 0
    ? { ...frontmatter, x_edited_by: editors.slice(-MAX_EDITORS) }
    : frontmatter;
}
