import { cell, uint } from '../index/columns.ts';
import type { ContextIndex } from '../index/context-index.ts';
import { FLAGS } from '../index/page-facts.ts';
import { entriesOf, rowOf } from '../index/postings.ts';
import type { Segment } from '../index/segment.ts';
import { startsWith } from '../index/string-table.ts';

/** Which pages a query is about. Times are in milliseconds. */
export interface Selection {
  now: number;
  /** Pages with any of these flags are left out. */
  without: number;
  /** A page needs one label from each group. */
  labels: readonly (readonly string[])[];
  /** A proposed or rejected page also needs one of these. */
  reviewLabels: readonly string[];
  /** The instant at which validity is judged. */
  validAt: number;
  onlyValid: boolean;
  recordedBy: number;
  since: number;
  until: number;
  prefix?: string;
}

/** All that a query may know of the index. Whatever ranks, counts or pages starts from here. */
export interface Mask {
  parts: MaskPart[];
  pageCount: number;
  passageCount: number;
  /** Outside conversations, whose short turns would make every note seem long. */
  plainPassageCount: number;
  plainTermCount: number;
}

export interface MaskPart {
  segment: Segment;
  /** The selected pages. */
  rows: Uint32Array;
  /** Those of them that belong to a conversation. */
  conversationRows: number[];
  /** Per passage: 1 if its page is selected. */
  passages: Uint8Array;
  /** The same, without conversations. */
  plain: Uint8Array;
  /** Per passage: room for ranking. */
  scores: Float64Array;
  cosines: Float64Array;
  passageCount: number;
  plainPassageCount: number;
  plainTermCount: number;
  firstExpiry: number;
}

interface Workspace extends Pick<MaskPart, 'rows' | 'passages' | 'plain' | 'scores' | 'cosines'> {
  /** Per page: how many groups of labels it has met. */
  groupsMet: Uint16Array;
  /** What the arrays hold now. Most queries select what the one before did. */
  latest?: MaskPart & { madeFor: string; madeAt: number };
}

const UNREVIEWED = FLAGS.proposed | FLAGS.rejected;
const workspaces = new WeakMap<Segment, Workspace>();

/** For work that is done for no caller. */
export function everything(now: number): Selection {
  return {
    now,
    without: 0,
    labels: [],
    reviewLabels: [],
    validAt: now,
    onlyValid: false,
    recordedBy: Infinity,
    since: -Infinity,
    until: Infinity,
  };
}

/** Queries share their working memory, so a mask holds only until the next `await` or mask. */
export function buildMask(index: ContextIndex, selection: Selection): Mask {
  const { now, validAt, ...timeless } = selection;
  const signature = JSON.stringify([timeless, selection.onlyValid && validAt]);
  const mask: Mask = {
    parts: [],
    pageCount: 0,
    passageCount: 0,
    plainPassageCount: 0,
    plainTermCount: 0,
  };
  for (const segment of index.segments) {
    const workspace = workspaceOf(segment);
    const madeFor = `${segment.revision} ${signature}`;
    let part = workspace.latest;
    if (part?.madeFor !== madeFor || now < part.madeAt || now >= part.firstExpiry) {
      part = { ...maskSegment(segment, selection, workspace), madeFor, madeAt: now };
      workspace.latest = part;
    }
    mask.parts.push(part);
    mask.pageCount += part.rows.length;
    mask.passageCount += part.passageCount;
    mask.plainPassageCount += part.plainPassageCount;
    mask.plainTermCount += part.plainTermCount;
  }
  return mask;
}

function maskSegment(segment: Segment, selection: Selection, workspace: Workspace): MaskPart {
  const { firstPassage, pages } = segment.data;
  const { passages, plain, scores, cosines } = workspace;
  const rows = selectRows(segment, selection, workspace);
  let passageCount = 0;
  let plainPassageCount = 0;
  let plainTermCount = 0;
  const conversationRows: number[] = [];
  let firstExpiry = Infinity;
  passages.fill(0);
  plain.fill(0);
  for (let index = 0; index < rows.length; index++) {
    const row = uint(rows, index);
    const first = uint(firstPassage, row);
    const end = uint(firstPassage, row + 1);
    const isPlain = cell(pages.conversation, row) === 0;
    for (let passage = first; passage < end; passage++) {
      passages[passage] = 1;
      plain[passage] = Number(isPlain);
    }
    passageCount += end - first;
    if (isPlain) {
      plainPassageCount += end - first;
      plainTermCount += cell(pages.length, row);
    } else {
      conversationRows.push(row);
    }
    firstExpiry = Math.min(firstExpiry, cell(pages.expires, row));
  }
  const counts = { passageCount, plainPassageCount, plainTermCount };
  return {
    segment,
    rows,
    conversationRows,
    passages,
    plain,
    scores,
    cosines,
    firstExpiry,
    ...counts,
  };
}

function selectRows(segment: Segment, selection: Selection, workspace: Workspace): Uint32Array {
  const { now, labels, reviewLabels, onlyValid, validAt, since, until, prefix } = selection;
  const { pages, paths } = segment.data;
  const { rows, groupsMet } = workspace;
  const without = selection.without | FLAGS.gone;
  const checksReview = reviewLabels.length > 0 && (without & UNREVIEWED) !== UNREVIEWED;
  countGroupsMet(segment, checksReview ? [...labels, reviewLabels] : labels, groupsMet);

  let count = 0;
  for (let row = 0; row < segment.pageCount; row++) {
    const flags = cell(pages.flags, row);
    const groupsNeeded = labels.length + (checksReview && flags & UNREVIEWED ? 1 : 0);
    if (
      segment.superseded[row] === 0 &&
      (flags & without) === 0 &&
      (groupsMet[row] ?? 0) >= groupsNeeded &&
      cell(pages.expires, row) > now &&
      cell(pages.recorded, row) <= selection.recordedBy &&
      cell(pages.eventEnd, row) >= since &&
      cell(pages.eventStart, row) <= until &&
      (!onlyValid || isValid(segment, row, validAt)) &&
      (!prefix || startsWith(paths, row, prefix))
    ) {
      rows[count++] = row;
    }
  }
  return rows.subarray(0, count);
}

export function isValid({ data: { pages } }: Segment, row: number, at: number): boolean {
  return cell(pages.validFrom, row) <= at && at <= cell(pages.validUntil, row);
}

/** A page meets a group only if it has met all before it. */
function countGroupsMet(segment: Segment, groups: Selection['labels'], met: Uint16Array): void {
  met.fill(0);
  groups.forEach((group, position) => {
    for (const name of group) {
      const entries = entriesOf(segment.data.labels, name);
      for (let index = 0; index < entries.length; index++) {
        const row = rowOf(uint(entries, index));
        if (met[row] === position) {
          met[row] = position + 1;
        }
      }
    }
  });
}

function workspaceOf(segment: Segment): Workspace {
  let workspace = workspaces.get(segment);
  if (!workspace) {
    workspace = {
      rows: new Uint32Array(segment.pageCount),
      groupsMet: new Uint16Array(segment.pageCount),
      passages: new Uint8Array(segment.passageCount),
      plain: new Uint8Array(segment.passageCount),
      scores: new Float64Array(segment.passageCount),
      cosines: new Float64Array(segment.passageCount),
    };
    workspaces.set(segment, workspace);
  }
  return workspace;
}
