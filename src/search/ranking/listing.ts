import { cell, uint } from '../index/columns.ts';
import { factOf, type PageRef, pathOf } from '../index/segment.ts';
import { compareText } from '../index/string-table.ts';
import type { Mask, MaskPart } from './mask.ts';
import { Top } from './top.ts';

export type Order = 'path' | 'recent';

/** A place in a listing. Unlike an offset, it stays put when pages come and go before it. */
export interface Position {
  updated: number;
  path: string;
}

export interface Entry extends Position {
  key: number;
  version: number;
}

const byPath = (a: Position, b: Position) => compareText(a.path, b.path);
const byRecency = (a: Position, b: Position) => b.updated - a.updated || byPath(a, b);

/** The first `count` pages of the mask that come after a position. */
export function firstEntries(
  mask: Mask,
  order: Order,
  after: Position | undefined,
  count: number,
): Entry[] {
  const top = new Top<Entry>(count, order === 'path' ? byPath : byRecency);
  for (const part of mask.parts.toReversed()) {
    if (order === 'path') {
      offerByPath(part, top, after, count);
    } else {
      offerByRecency(part, top, after);
    }
  }
  return top.inOrder();
}

function offerByPath(part: MaskPart, top: Top<Entry>, after: Position | undefined, count: number) {
  const { segment, passages } = part;
  const { firstPassage } = segment.data;
  let offered = 0;
  for (const row of segment.data.byPath) {
    const first = uint(firstPassage, row);
    const isSelected = first < uint(firstPassage, row + 1) && passages[first] === 1;
    if (isSelected && (!after || pathOf({ segment, row }) > after.path)) {
      if (!top.offer(entryOf({ segment, row })) || ++offered === count) {
        return;
      }
    }
  }
}

/** Backwards, since later rows tend to be newer: the cutoff then spares most of the work. */
function offerByRecency({ segment, rows }: MaskPart, top: Top<Entry>, after?: Position) {
  for (let index = rows.length - 1; index >= 0; index--) {
    const row = uint(rows, index);
    if (cell(segment.data.pages.updated, row) >= (top.cutoff?.updated ?? -Infinity)) {
      const entry = entryOf({ segment, row });
      if (!after || byRecency(entry, after) > 0) {
        top.offer(entry);
      }
    }
  }
}

function entryOf(page: PageRef): Entry {
  return {
    key: factOf(page, 'key'),
    version: factOf(page, 'version'),
    updated: factOf(page, 'updated'),
    path: pathOf(page),
  };
}
