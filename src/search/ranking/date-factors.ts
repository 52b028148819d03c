import { DAY } from '../../pcp/time.ts';
import { cell, uint } from '../index/columns.ts';
import { entriesOf, rowOf } from '../index/postings.ts';
import type { Segment } from '../index/segment.ts';
import type { Period } from '../text/dates.ts';
import type { QueryText } from '../text/query.ts';
import type { Mask } from './mask.ts';
import { WEIGHTS } from './weights.ts';

/** People tell of a thing some days before or after it happens. */
const NEAR = 7 * DAY;
const SHORT_PERIOD = 31 * DAY;
/** So that "what happened yesterday" finds that day's pages, after any that match by their words. */
const BY_DATE_ALONE = 0.01;

/** Lowers the passages that are neither from the query's date nor mention it. It hides none. */
export function weighDates(
  mask: Mask,
  { periods, terms }: NonNullable<QueryText['date']>,
  unit: number,
): void {
  const least = periods.every(({ start, end }) => end - start <= SHORT_PERIOD)
    ? BY_DATE_ALONE * unit
    : 0;
  for (const { segment, rows, scores } of mask.parts) {
    const { pages, firstPassage } = segment.data;
    const mentions = countMentions(segment, terms);
    for (const row of rows) {
      const distance = distanceOf(cell(pages.eventStart, row), periods);
      const factor = distance <= NEAR ? WEIGHTS.nearDate : WEIGHTS.otherDate;
      const end = uint(firstPassage, row + 1);
      for (let passage = uint(firstPassage, row); passage < end; passage++) {
        if (distance === 0) {
          scores[passage] = Math.max(cell(scores, passage), least);
        } else if (terms.length === 0 || mentions[passage] !== terms.length) {
          scores[passage] = cell(scores, passage) * factor;
        }
      }
    }
  }
}

function distanceOf(time: number, periods: readonly Period[]): number {
  let least = Infinity;
  for (const { start, end } of periods) {
    least = Math.min(least, Math.max(start - time, time - end + 1, 0));
  }
  return least;
}

function countMentions({ data, passageCount }: Segment, terms: readonly string[]): Uint8Array {
  const mentions = new Uint8Array(passageCount);
  for (const term of terms) {
    for (const entry of entriesOf(data.terms, term)) {
      mentions[rowOf(entry)] = (mentions[rowOf(entry)] ?? 0) + 1;
    }
  }
  return mentions;
}
