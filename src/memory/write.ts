import type { JsonObject } from '../pcp/json.ts';
import type { Author } from '../pcp/page-summary.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { withEditor } from './authors.ts';
import { applyEdit, type BodyEdit } from './body-edits.ts';
import type { Draft } from './save.ts';
import { keysLeftOut, mergeFrontmatter } from './supplied-frontmatter.ts';
import { titleFrom } from './titles.ts';

/** A request to create or change a page, with its frontmatter taken out of the body. */
export interface Write extends BodyEdit {
  path: string;
  supplied?: JsonObject;
  clear: string[];
  expected_updated?: string;
  /** Makes it a proposal even where the caller could write. */
  wantsReview?: boolean;
  /** For the reviewer. */
  note?: string;
}

/** The frontmatter keys that this write removes by leaving them out. */
export function keysDropped(page: Page, { mode, supplied }: Write): string[] {
  return mode === 'replace' && supplied ? keysLeftOut(page.frontmatter, supplied) : [];
}

/** What a write makes of a page, before any stamp. */
export function draftOf(page: Page, write: Write): Draft {
  const removed = [...keysDropped(page, write), ...write.clear];
  const body = applyEdit(page.body, write);
  const before = { ...page.frontmatter, title: titleAfter(page, body) };
  return {
    path: page.path,
    frontmatter: mergeFrontmatter(before, write.supplied ?? {}, removed),
    body,
  };
}

/** A page of one line is its own title, which must not go on stating what was corrected. */
function titleAfter({ frontmatter: { title }, body: old }: Page, body: string): string {
  const isOneLine = !/^#|\n/.test(old.trim());
  return isOneLine && title === titleFrom(old) ? (titleFrom(body) ?? title) : title;
}

/** Names the draft's author. An earlier approval was of the earlier text, so it goes. */
export function signed(
  draft: Draft,
  page: Page,
  { mode }: Pick<Write, 'mode'>,
  author: Author,
): Draft {
  const { review: _, ...frontmatter } = draft.frontmatter;
  const replacesText = mode === 'replace' && draft.body !== page.body;
  return { ...draft, frontmatter: withEditor(frontmatter, page, author, replacesText) };
}
