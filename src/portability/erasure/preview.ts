import { z } from 'zod';
import { hasRight } from '../../access/caller.ts';
import type { Call } from '../../access/operation.ts';
import { isApproved, partitionOf } from '../../pcp/page-summary.ts';

const MOST_NAMED = 50;

export const namedPageSchema = z.object({ path: z.string(), title: z.string() });

/** Some of the pages that would go. An erasure reaches private buckets, which stay unnamed. */
export async function namePages(
  { caller, records, trail }: Call,
  keys: readonly number[],
): Promise<z.infer<typeof namedPageSchema>[]> {
  const pages = await records.pages.byKeys(keys.slice(0, MOST_NAMED));
  const readable = pages.filter(
    ({ frontmatter }) =>
      isApproved(frontmatter) && hasRight(caller, partitionOf(frontmatter), 'read'),
  );
  return readable.map((page) => {
    // Without its id, since the log must not tell what was erased.
    trail.page({ frontmatter: { ...page.frontmatter, id: undefined } });
    return { path: page.path, title: page.frontmatter.title };
  });
}
