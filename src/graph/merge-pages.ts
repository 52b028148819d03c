import { z } from 'zod';
import { defineOperation } from '../access/operation.ts';
import { authorOf, withEditor } from '../memory/authors.ts';
import { commitPages, type MemoryServices } from '../memory/commit.ts';
import { addressKeys, requirePage } from '../memory/locate.ts';
import { mayReadAndWrite } from '../memory/permissions.ts';
import { receiptFor, receiptSchema } from '../memory/receipt.ts';
import { type Draft, updatePage } from '../memory/save.ts';
import { signed } from '../memory/write.ts';
import type { Frontmatter } from '../pcp/frontmatter.ts';
import type { JsonObject } from '../pcp/json.ts';
import { isPinned } from '../pcp/links.ts';
import { pathSchema } from '../pcp/names.ts';
import { editorsOf, isApproved, isSensitive, partitionOf } from '../pcp/page-summary.ts';
import { endOf, startOf } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { archive } from './change-frontmatter.ts';
import { withLink } from './link-types.ts';

/** Adds a page's text to another, which then supersedes it. Both keep their history. */
export const mergePages = defineOperation({
  action: 'memory.merge',
  input: z.object({ ...addressKeys, into: pathSchema.describe('The path of the page to keep.') }),
  output: receiptSchema,
  admit: mayReadAndWrite,
  categories: ['memory'],
  run(call, { into, ...address }, services: MemoryServices) {
    return commitPages(call, services, async (records) => {
      const kept = await requirePage(call, records, { path: into });
      const other = await requirePage(call, records, address);
      const obstacle = obstacleTo(kept, other, call.now);
      if (obstacle) {
        throw invalidInput([obstacle]);
      }
      await archive(call, records, other);
      const draft = signed(merged(kept, other), kept, { mode: 'append' }, authorOf(call.caller));
      const frontmatter = withAuthorsOf(other.frontmatter, draft.frontmatter);
      const saved = await updatePage(call, records, kept, { ...draft, frontmatter });
      return receiptFor(saved, 'edited');
    });
  },
});

/** Text must gain no readers by a merge, nor live for a longer or a shorter time. */
function obstacleTo(kept: Page, other: Page, now: number): string | undefined {
  const [ours, theirs] = [kept.frontmatter, other.frontmatter];
  if (kept.key === other.key) {
    return 'a page cannot be merged into itself';
  }
  if (!isApproved(ours) || !isApproved(theirs)) {
    return 'a page that is not approved cannot be merged';
  }
  if (ours.lifecycle === 'archived') {
    return 'the page to keep is archived, so both would be gone';
  }
  if (ours.lifecycle === 'stale' && theirs.lifecycle !== 'stale') {
    return 'the page to keep is stale, so searches would leave both out; keep the other';
  }
  const [ourTime, theirTime] = [validityOf(ours, now), validityOf(theirs, now)];
  if (ourTime.start > theirTime.start || ourTime.end < theirTime.end) {
    return "the page to keep has a shorter validity, which would hide the other's text";
  }
  if (partitionOf(ours) !== partitionOf(theirs)) {
    return 'the pages lie in different buckets; move one first';
  }
  if (isSensitive(theirs) && !isSensitive(ours)) {
    return 'the page to keep is not sensitive, and the other is; merge them the other way round';
  }
  if (ours.expires !== theirs.expires) {
    return 'the pages do not expire together; make their expires the same first';
  }
  return undefined;
}

/** A start that has passed hides nothing any more. */
function validityOf({ valid_from, valid_until }: Frontmatter, now: number) {
  return {
    start: valid_from ? Math.max(now, startOf(valid_from)) : now,
    end: valid_until ? endOf(valid_until) : Infinity,
  };
}

function merged(kept: Page, other: Page): Draft {
  const { tags = [], derived_from = [] } = other.frontmatter;
  let frontmatter = withLink(kept.frontmatter, 'supersedes', other.path);
  // Erasing what the text was derived from must still reach it.
  for (const origin of derived_from.filter((path) => path !== kept.path)) {
    frontmatter = withLink(frontmatter, 'derived_from', origin);
  }
  return {
    path: kept.path,
    body: joined(kept.body, other.body),
    frontmatter: {
      ...frontmatter,
      ...(tags.length > 0 && { tags: [...new Set([...(frontmatter.tags ?? []), ...tags])] }),
      ...(isPinned(other.frontmatter) && { x_pinned: true }),
    },
  };
}

/** So that their text does not pass as that of the kept page's creator. */
function withAuthorsOf(other: Frontmatter, kept: JsonObject): JsonObject {
  const { principal, on_behalf_of, client } = other.source ?? {};
  const creator =
    principal && client ? [{ principal, ...(on_behalf_of && { on_behalf_of }), client }] : [];
  return [...creator, ...editorsOf(other)].reduce(
    (frontmatter, author) => withEditor(frontmatter, { frontmatter }, author, false),
    kept,
  );
}

/** Only whole lines count as a repeat: "vegan" is not one of "not vegan". */
function joined(kept: string, other: string): string {
  const holds = (text: string, part: string) =>
    part.trim() === '' || `\n${text.trim()}\n`.includes(`\n${part.trim()}\n`);
  if (holds(kept, other)) {
    return kept;
  }
  return holds(other, kept) ? other : `${kept.trimEnd()}\n\n${other}`;
}
