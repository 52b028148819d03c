import { cell, uint } from '../index/columns.ts';
import { countOf, entriesOf, rowOf } from '../index/postings.ts';
import type { Mask, MaskPart } from './mask.ts';

const NO_PLACE = -1;

/**
 * The mask's passages that belong to a conversation, laid end to end in the order they were said.
 * A conversation is the pages that share a `source.session`, or else one transcript. A page outside
 * the mask takes no place, so its neighbours close up as if it had never been written.
 */
export interface Conversations {
  parts: readonly MaskPart[];
  /** Per part, per passage: its place, if it has one. */
  places: Int32Array[];
  /** Where each conversation starts, and where the last ends. */
  starts: Uint32Array;
  /** Per place. */
  conversation: Uint32Array;
  part: Uint32Array;
  passage: Uint32Array;
  length: Uint32Array;
  traits: Uint32Array;
  termCount: number;
}

interface Member {
  part: number;
  first: number;
  end: number;
  at: number;
  key: number;
}

/** Kept for as long as the masks of the segments are. */
const latest = new WeakMap<MaskPart, Conversations>();

export function conversationsIn({ parts }: Mask): Conversations | undefined {
  const last = parts.at(-1);
  if (!last || parts.every(({ conversationRows }) => conversationRows.length === 0)) {
    return undefined;
  }
  const known = latest.get(last);
  if (known?.parts.length === parts.length && known.parts.every((part, at) => part === parts[at])) {
    return known;
  }
  const made = layOut(parts, gather(parts));
  latest.set(last, made);
  return made;
}

function gather(parts: readonly MaskPart[]): Member[][] {
  const byName = new Map<number, Member[]>();
  parts.forEach(({ segment, conversationRows }, part) => {
    const { pages, firstPassage } = segment.data;
    for (const row of conversationRows) {
      const key = cell(pages.key, row);
      const name = cell(pages.conversation, row);
      const members = byName.get(name) ?? [];
      const [first, end] = [uint(firstPassage, row), uint(firstPassage, row + 1)];
      members.push({ part, first, end, at: cell(pages.saidAt, row), key });
      byName.set(name, members);
    }
  });
  // Keys rise as pages are created, so they order the turns that share a time.
  return [...byName.values()].map((members) =>
    members.sort((a, b) => a.at - b.at || a.key - b.key),
  );
}

function layOut(parts: readonly MaskPart[], groups: readonly Member[][]): Conversations {
  const size = groups.flat().reduce((sum, { first, end }) => sum + end - first, 0);
  const laid: Conversations = {
    parts,
    places: parts.map(({ segment }) => new Int32Array(segment.passageCount).fill(NO_PLACE)),
    starts: new Uint32Array(groups.length + 1),
    conversation: new Uint32Array(size),
    part: new Uint32Array(size),
    passage: new Uint32Array(size),
    length: new Uint32Array(size),
    traits: new Uint32Array(size),
    termCount: 0,
  };
  let place = 0;
  groups.forEach((members, conversation) => {
    for (const { part, first, end } of members) {
      const { length, traits } = (parts[part] as MaskPart).segment.data.passages;
      for (let passage = first; passage < end; passage++, place++) {
        (laid.places[part] as Int32Array)[passage] = place;
        laid.conversation[place] = conversation;
        laid.part[place] = part;
        laid.passage[place] = passage;
        laid.length[place] = cell(length, passage);
        laid.traits[place] = cell(traits, passage);
        laid.termCount += cell(length, passage);
      }
    }
    laid.starts[conversation + 1] = place;
  });
  return laid;
}

/** Visits the places that hold a term. */
export function eachPlaceOf(
  { parts, places }: Conversations,
  term: string,
  visit: (place: number, count: number) => void,
): void {
  parts.forEach(({ segment }, part) => {
    const placeOf = places[part] as Int32Array;
    const entries = entriesOf(segment.data.terms, term);
    for (let index = 0; index < entries.length; index++) {
      const entry = uint(entries, index);
      const place = placeOf[rowOf(entry)] as number;
      if (place !== NO_PLACE) {
        visit(place, countOf(entry));
      }
    }
  });
}

export function partAt({ parts, part }: Conversations, place: number): MaskPart {
  return parts[uint(part, place)] as MaskPart;
}
