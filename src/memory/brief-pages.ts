import type { Call } from '../access/operation.ts';
import { findPages } from '../search/find-pages.ts';
import { listPages } from '../search/list-pages.ts';
import type { SearchService } from '../search/search-service.ts';
import type { Page } from '../store/context/page-sealing.ts';

/** Why a page is in a brief, in the order in which the brief shows them. */
export const REASONS = ['pinned', 'relevant', 'recent'] as const;
type Reason = (typeof REASONS)[number];

/** How the room is shared where there is too little, so that no kind crowds the others out. */
const SHARES: Record<Reason, number> = { pinned: 3, relevant: 4, recent: 1 };

export interface Candidate {
  page: Page;
  text: string;
  reason: Reason;
}

/** Each page once, the one that deserves room most first. */
export async function choosePages(
  call: Call,
  search: SearchService,
  focus: string | undefined,
  limit: number,
): Promise<{ candidates: Candidate[]; hasMore: boolean }> {
  call.trail.category('memory');
  const latest = { order: 'recent', include_stale: false, limit } as const;
  const pinned = await listPages(call, search, { ...latest, onlyPinned: true });
  const relevant = focus ? await findPages(call, search, { query: focus, limit }) : undefined;
  const recent = await listPages(call, search, latest);

  const hits = relevant?.found ?? [];
  const opening = (page: Page) => ({ page, text: page.body });
  const candidates = takeTurns({
    pinned: pinned.pages.map(opening),
    relevant: hits.map(({ page, result }) => ({ page, text: result.snippet })),
    recent: recent.pages.map(opening),
  });
  return { candidates, hasMore: [pinned, relevant, recent].some((kind) => kind?.next_cursor) };
}

function takeTurns(kinds: Record<Reason, Omit<Candidate, 'reason'>[]>): Candidate[] {
  const byKey = new Map<number, Candidate & { turn: number }>();
  for (const reason of REASONS) {
    kinds[reason].forEach((entry, position) => {
      const known = byKey.get(entry.page.key);
      const turn = Math.min((position + 1) / SHARES[reason], known?.turn ?? Infinity);
      byKey.set(entry.page.key, { ...entry, reason, ...known, turn });
    });
  }
  return [...byKey.values()].sort((a, b) => a.turn - b.turn);
}
