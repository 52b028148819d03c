// Queries choose rows by their readable columns, which no seal protects. So what is sealed has the
// last word, and an altered column shows a page to nobody who could not read it before.
import type { Frontmatter } from '../../pcp/frontmatter.ts';
import {
  type Author,
  authorKeyOf,
  isApproved,
  isSensitive,
  partitionOf,
} from '../../pcp/page-summary.ts';
import type { ContextBinding, Visibility } from './binding.ts';
import { openPage, type Page, type SealedPage } from './page-sealing.ts';

export function isInAudience(visibility: Visibility, frontmatter: Frontmatter): boolean {
  const { everything, partitions, sensitive } = visibility;
  return (
    everything ||
    (partitions.includes(partitionOf(frontmatter)) && (sensitive || !isSensitive(frontmatter)))
  );
}

export function seesUnapproved(
  { everything, reviewed, author: own }: Visibility,
  frontmatter: Frontmatter,
  author: Partial<Author> = {},
): boolean {
  return (
    everything ||
    reviewed.includes(partitionOf(frontmatter)) ||
    [authorKeyOf(author), author.on_behalf_of].includes(own)
  );
}

/** Undefined where the caller may not see it. Throws `DamagedDataError`. */
export function openVisiblePage(binding: ContextBinding, row: SealedPage): Page | undefined {
  const page = openVisibleVersion(binding, row);
  if (!page || isApproved(page.frontmatter)) {
    return page;
  }
  const { frontmatter } = page;
  return seesUnapproved(binding.visibility, frontmatter, frontmatter.source) ? page : undefined;
}

export function openVisibleVersion(binding: ContextBinding, row: SealedPage): Page | undefined {
  const page = openPage(binding.keys, row);
  return isInAudience(binding.visibility, page.frontmatter) ? page : undefined;
}
