import type { Message } from './format.ts';

/** One shared message may be chance: many conversations hold a "hello" or a "go on". */
const TELLING_RUN = 2;

/** Clients often give a time on one occasion and none on the next. */
function isSame(a: Message | undefined, b: Message | undefined): boolean {
  if (!a || !b || a.speaker !== b.speaker || a.text !== b.text) {
    return false;
  }
  return !a.at || !b.at || Date.parse(a.at) === Date.parse(b.at);
}

/** Whether one is the other, or the other continued. */
export function startsAlike(stored: readonly Message[], sent: readonly Message[]): boolean {
  return stored.slice(0, sent.length).every((message, index) => isSame(message, sent[index]));
}

/** The messages that were sent and are not yet stored. In doubt a message is new, and is kept. */
export function unsaved(stored: readonly Message[], sent: readonly Message[]): Message[] {
  const known = [resentWhole, resentTail, resentTimed].map((count) => count(stored, sent));
  return sent.slice(Math.max(...known));
}

/** Passes over stored answers that the client has since regenerated or edited away. */
function resentWhole(stored: readonly Message[], sent: readonly Message[]): number {
  if (sent.length < TELLING_RUN || !startsAlike(stored.slice(0, TELLING_RUN), sent)) {
    return 0;
  }
  return stored.reduce((count, message) => count + Number(isSame(message, sent[count])), 0);
}

function resentTail(stored: readonly Message[], sent: readonly Message[]): number {
  let count = Math.min(stored.length, sent.length);
  while (count > 0 && !startsAlike(stored.slice(-count), sent)) {
    count--;
  }
  return count;
}

/** A time of day tells a repeat from the same words said again, wherever it is stored. */
function resentTimed(stored: readonly Message[], sent: readonly Message[]): number {
  const isTimed = (message?: Message): boolean => message?.at?.includes('T') ?? false;
  return stored
    .filter(isTimed)
    .reduce(
      (count, message) => count + Number(isTimed(sent[count]) && isSame(message, sent[count])),
      0,
    );
}
