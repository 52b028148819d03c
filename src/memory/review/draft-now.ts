import { isDeepStrictEqual } from 'node:util';
import { PcpError } from '../../pcp/errors.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { isSensitive } from '../../pcp/page-summary.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { ProposalOnPage } from '../../store/context/proposals.ts';
import type { Draft } from '../save.ts';
import { draftOf, signed, type Write } from '../write.ts';

/** Approves a proposal although its page has changed since. The newer text stays in history. */
export const OVERWRITE = 'x-holdall:overwrite';

/** What approving gives, now. It never drops a change that was made meanwhile unless told to. */
export async function draftNow(
  records: ContextRecords,
  proposal: ProposalOnPage,
  overwrites: boolean,
  hasOwnText: boolean,
): Promise<Draft> {
  const { page, revision, author } = proposal;
  if (!revision) {
    return page;
  }
  if (revision.baseUpdated === page.frontmatter.updated) {
    return revision.content;
  }
  const write = revision.write as Write | undefined;
  if (overwrites) {
    return keepingItsPlace(revision.content, page);
  }
  if (write && write.mode !== 'replace' && !write.expected_updated && !hasOwnText) {
    const base = await records.versions.stamped(page, revision.baseUpdated);
    try {
      return keepingItsPlace(signed(draftOfEdit(page, base, write), page, write, author), page);
    } catch (error) {
      if (!(error instanceof PcpError)) {
        throw error;
      }
    }
  }
  throw new PcpError(
    'conflict',
    `the page has changed since this was proposed; compare the two, then reject it or use ${OVERWRITE}`,
  );
}

/** Only an append, or a replacement of text that is still there, cannot touch the newer text. */
function draftOfEdit(page: Page, base: Page | undefined, write: Write): Draft {
  if (write.mode === 'replace_section') {
    throw new PcpError('conflict', 'the section may have changed');
  }
  const draft = draftOf(page, write);
  const placed = keepingItsPlace(draft, page).frontmatter;
  const [now, then]: [JsonObject, JsonObject?] = [page.frontmatter, base?.frontmatter];
  const undoesAChange = Object.keys({ ...now, ...then }).some(
    (key) => !isDeepStrictEqual(now[key], then?.[key]) && !isDeepStrictEqual(now[key], placed[key]),
  );
  if (undoesAChange) {
    throw new PcpError('conflict', 'a key that it sets has changed');
  }
  return draft;
}

/** A late approval undoes no move, and widens nobody's view. */
function keepingItsPlace(draft: Draft, { path, frontmatter }: Page): Draft {
  const { partition: _, ...proposed } = draft.frontmatter;
  return {
    path,
    body: draft.body,
    frontmatter: {
      ...proposed,
      ...(frontmatter.partition && { partition: frontmatter.partition }),
      ...(isSensitive(frontmatter) && { sensitivity: 'sensitive' }),
    },
  };
}
