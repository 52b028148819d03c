import type { ChangeRange } from '../../store/context/index-segments.ts';
import { cell, uint } from './columns.ts';
import type { NameTable } from './name-table.ts';
import { FACT_NAMES } from './page-facts.ts';
import type { Postings } from './postings.ts';
import { type StringTable, stringAt } from './string-table.ts';

/**
 * Raise this with any change to `SegmentData`, to page-facts.ts, or to how text becomes passages
 * and terms. Stored segments of another format are ignored, and rebuilt from pages.
 */
export const SEGMENT_FORMAT = 11;

/**
 * A bound on what one merge, one transaction or one rebuild after a purge has to handle. A page's
 * row must fit the sixteen bits that a `NameTable` gives it.
 */
export const MAX_SEGMENT_SIZE = 16_384;

/** What queries keep beside a segment, for each of its rows. */
const WORKING_BYTES = 32;
/** Its forty arrays are objects too. */
const OVERHEAD_BYTES = 8192;

/** For a passage that has no vector, and for the end of a chain of vectors. */
export const NO_SLOT = -1;

/**
 * `length` counts terms, in a page as in a passage. `conversation` is shared by the pages of one,
 * and is 0 for a page in none.
 */
export const PAGE_COLUMNS = [
  'key',
  'change',
  'version',
  'length',
  'conversation',
  ...FACT_NAMES,
] as const;
export const PASSAGE_COLUMNS = ['start', 'end', 'length', 'hash', 'traits'] as const;
export type PageColumn = (typeof PAGE_COLUMNS)[number];
export type PassageColumn = (typeof PASSAGE_COLUMNS)[number];

/** The part of a segment that is stored. */
export interface SegmentData {
  pages: Record<PageColumn, Float64Array>;
  paths: StringTable;
  /** The pages' rows in the order of their keys. */
  byKey: Uint32Array;
  /** The same, in the order of their paths. */
  byPath: Uint32Array;
  /** Where each page's passages start, and where the last page's end. */
  firstPassage: Uint32Array;
  passages: Record<PassageColumn, Float64Array>;
  /** Over passages. */
  terms: Postings;
  /** Over pages. */
  labels: Postings;
  names: NameTable;
}

/** A page, as the index knows it. */
export interface PageRef {
  segment: Segment;
  row: number;
}

export function factOf({ segment, row }: PageRef, column: PageColumn): number {
  return cell(segment.data.pages[column], row);
}

export function pathOf({ segment, row }: PageRef): string {
  return stringAt(segment.data.paths, row);
}

export function passagesOf({ segment, row }: PageRef): number[] {
  const first = uint(segment.data.firstPassage, row);
  const length = uint(segment.data.firstPassage, row + 1) - first;
  return Array.from({ length }, (_, index) => first + index);
}

/** The page that a passage belongs to. */
export function pageOf(segment: Segment, passage: number): PageRef {
  let row = 0;
  for (let last = segment.pageCount - 1; row < last; ) {
    const middle = (row + last + 1) >>> 1;
    if (uint(segment.data.firstPassage, middle) <= passage) {
      row = middle;
    } else {
      last = middle - 1;
    }
  }
  return { segment, row };
}

/** The pages whose latest change lay in one stretch of the change log when it was read. */
export class Segment {
  readonly pageCount: number;
  readonly passageCount: number;
  readonly bytes: number;
  /** Per page: 1 once another segment holds a later state of it. */
  readonly superseded: Uint8Array;
  /** Per passage: where the vector table holds its vector. */
  readonly slots: Int32Array;
  /** Raised whenever a page leaves it, so that a mask made earlier is not used again. */
  revision = 0;
  isStored = false;

  constructor(
    readonly range: ChangeRange,
    readonly data: SegmentData,
  ) {
    this.pageCount = data.byKey.length;
    this.passageCount = data.passages.hash.length;
    this.superseded = new Uint8Array(this.pageCount);
    this.slots = new Int32Array(this.passageCount).fill(NO_SLOT);
    this.bytes = bytesIn(data) + this.size * WORKING_BYTES + OVERHEAD_BYTES;
  }

  /** A deleted page has no passage, but still takes a row. */
  get size(): number {
    return Math.max(this.pageCount, this.passageCount);
  }

  rowOf(key: number): number | undefined {
    const { byKey, pages } = this.data;
    let low = 0;
    let high = byKey.length - 1;
    if (high < 0 || key > cell(pages.key, uint(byKey, high))) {
      return undefined;
    }
    // Pages that were written one after another have keys to match.
    const guess = key - cell(pages.key, 0);
    if (guess >= 0 && guess <= high && pages.key[guess] === key) {
      return guess;
    }
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (cell(pages.key, uint(byKey, middle)) < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    const row = uint(byKey, low);
    return pages.key[row] === key ? row : undefined;
  }
}

/** Counts an array once, however many columns share it. */
function bytesIn(part: object, counted = new Set<object>()): number {
  if (ArrayBuffer.isView(part)) {
    const isNew = !counted.has(part);
    counted.add(part);
    return isNew ? part.byteLength : 0;
  }
  return Object.values(part).reduce((sum: number, inner) => sum + bytesIn(inner, counted), 0);
}
