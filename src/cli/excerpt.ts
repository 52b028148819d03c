import { oneLine } from './output.ts';

const TURN_OPENING = /^### ([^·\n]+?)(?: · .*)?\r?\n\r?\n>/gm;
const TABLE_RULE = /^[ |:-]{3,}$/gm;
const MARKS = /^ *(?:(?:#+|[-*>])(?: |$))+|\*\*|!?\[\[|\]\]|^\||\|$/gm;

/** A passage of Markdown as one line of plain text. A turn of a conversation keeps its speaker. */
export function excerptOf(passage: string): string {
  return oneLine(passage.replace(TURN_OPENING, '$1:').replace(TABLE_RULE, '').replace(MARKS, ''));
}
