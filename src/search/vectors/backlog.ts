import { cell, uint } from '../index/columns.ts';
import { NO_SLOT } from '../index/segment.ts';
import type { Mask } from '../ranking/mask.ts';
import type { Span } from '../text/passages.ts';

export interface WaitingPassage extends Span {
  pageKey: number;
  hash: number;
}

/** What has no vector yet. */
export interface Backlog {
  pages: number;
  passages: number;
  /** Some of them, those of recently changed pages first. */
  next: WaitingPassage[];
}

export function backlogOf(mask: Mask, limit: number): Backlog {
  const backlog: Backlog = { pages: 0, passages: 0, next: [] };
  for (const { segment, rows } of mask.parts.toReversed()) {
    const { pages, passages, firstPassage } = segment.data;
    for (let index = segment.slots.includes(NO_SLOT) ? rows.length - 1 : -1; index >= 0; index--) {
      const row = uint(rows, index);
      const before = backlog.passages;
      const end = uint(firstPassage, row + 1);
      for (let passage = uint(firstPassage, row); passage < end; passage++) {
        if (segment.slots[passage] === NO_SLOT && backlog.passages++ < limit) {
          backlog.next.push({
            pageKey: cell(pages.key, row),
            hash: cell(passages.hash, passage),
            start: cell(passages.start, passage),
            end: cell(passages.end, passage),
          });
        }
      }
      backlog.pages += backlog.passages > before ? 1 : 0;
    }
  }
  return backlog;
}
