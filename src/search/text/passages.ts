import { createHash } from 'node:crypto';
import { type Turn, turnsOf } from './turns.ts';

const MAX_LENGTH = 900;
/** Shorter paragraphs are joined to the next: alone they say too little to be ranked well. */
const MIN_LENGTH = 300;
/** Beyond this many passages, short sections are joined too, which bounds what a page can cost. */
const MAX_SHORT_SECTIONS = 512;

const HEADING = /\n#{1,6}[ \t]/;
const LEADING_HEADINGS = /^(?:#{1,6}[ \t].*\s*)*/;
const PARAGRAPH_BREAK = /\n[ \t\r]*\n/;
/** Each matches up to the last such place, and they are tried in this order. */
const LESSER_BREAKS = [/^.*\n/s, /^.*(?:[.!?]["')\]]?\s|[。！？।])/s, /^.*\s/s];

/** A part of a page's body, as offsets for `slice`. */
export interface Span {
  start: number;
  end: number;
}

interface Passage extends Span {
  speaker?: string;
}

/**
 * Cuts a body at turns and headings, then paragraphs, lines and sentences. Cuts are chosen from the
 * start onwards, so an append moves only the last. An empty body is one empty passage.
 */
export function cutPassages(
  body: string,
  turns: readonly Turn[] = turnsOf(body, false),
): Passage[] {
  const spans: Passage[] = [];
  let turn = -1;
  const startOfTurn = (index: number) => turns[index]?.start ?? Infinity;
  const nonSpace = /\S/g;
  for (let found = nonSpace.exec(body); found; found = nonSpace.exec(body)) {
    const start = found.index;
    const window = body.slice(start, start + MAX_LENGTH);
    const minSection = spans.length < MAX_SHORT_SECTIONS ? 0 : MIN_LENGTH;
    while (startOfTurn(turn + 1) <= start) {
      turn++;
    }
    let next = turn + 1;
    while (startOfTurn(next) < start + minSection) {
      next++;
    }
    const toNextTurn = startOfTurn(next) - start;
    const reachesEnd = Math.min(toNextTurn, body.length - start) <= MAX_LENGTH;
    const length = firstCut(window.slice(0, toNextTurn), minSection, reachesEnd);
    const end = start + window.slice(0, length).trimEnd().length;
    spans.push({ start, end, speaker: turns[turn]?.speaker });
    nonSpace.lastIndex = start + length;
  }
  return spans.length > 0 ? spans : [{ start: 0, end: 0 }];
}

function firstCut(window: string, minSection: number, reachesEnd: boolean): number {
  const afterHeadings = LEADING_HEADINGS.exec(window)?.[0].length ?? 0;
  const cut = Math.min(
    find(HEADING, window, Math.max(afterHeadings, minSection)),
    find(PARAGRAPH_BREAK, window, Math.max(afterHeadings, MIN_LENGTH)),
  );
  if (cut < window.length || reachesEnd) {
    return Math.min(cut, window.length);
  }
  for (const pattern of LESSER_BREAKS) {
    const length = pattern.exec(window)?.[0].length ?? 0;
    if (length >= MIN_LENGTH) {
      return length;
    }
  }
  return window.isWellFormed() ? window.length : window.length - 1;
}

function find(pattern: RegExp, text: string, from: number): number {
  const index = text.slice(from).search(pattern);
  return index < 0 ? Infinity : from + index;
}

/** What the model reads for a passage. The path is left out, so a move keeps the vectors. */
export function textToEmbed(title: string, passage: string): string {
  return `${title}\n${passage}`;
}

/** 48 bits are plenty, since hashes are compared only within one page, or among sessions. */
export function hashText(text: string): number {
  return createHash('sha256').update(text).digest().readUIntLE(0, 6);
}
