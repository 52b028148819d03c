import type { Api } from '../../api/client.ts';
import type { Page, Receipt } from '../../api/types.ts';

export interface Draft {
  title: string;
  tags: string;
  body: string;
}

export function draftOf(page: Page | undefined): Draft {
  return {
    title: page?.frontmatter.title ?? '',
    tags: page?.frontmatter.tags?.join(', ') ?? '',
    body: page?.body ?? '',
  };
}

function tagsOf({ tags }: Draft): string[] | undefined {
  const all = new Set(
    tags
      .split(',')
      .map((tag) => tag.trim())
      .filter(Boolean),
  );
  return all.size > 0 ? [...all] : undefined;
}

/** The page as the draft would leave it. Tags that were not touched stay, commas and all. */
export function applied(draft: Draft, base: Page): Page {
  const tags = draft.tags === draftOf(base).tags ? base.frontmatter.tags : tagsOf(draft);
  return {
    ...base,
    body: draft.body,
    frontmatter: { ...base.frontmatter, title: draft.title.trim(), tags },
  };
}

export function createPage(
  api: Api,
  draft: Draft,
  partition: string | undefined,
): Promise<Receipt> {
  return api('POST /pages', {
    body: draft.body,
    frontmatter: { title: draft.title.trim(), tags: tagsOf(draft), partition },
  });
}

/** Fails with `conflict` if the page is no longer as `base` has it. */
export function replacePage(api: Api, draft: Draft, base: Page): Promise<Receipt> {
  const { path, body, frontmatter } = applied(draft, base);
  // Left out, a title that only repeats a one-line page follows its correction.
  const title = frontmatter.title === base.frontmatter.title ? undefined : frontmatter.title;
  const clear = body.trim() === '' ? ['body'] : [];
  return api('POST /page', {
    path,
    body,
    frontmatter: { ...frontmatter, title },
    clear,
    expected_updated: base.frontmatter.updated,
  });
}
