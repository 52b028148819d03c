import { blocksOf, fillParts, type Message } from '../../../memory/conversation/format.ts';
import { conversationTitle } from '../../../memory/conversation/save-conversation.ts';
import { type JsonObject, withoutAbsent } from '../../../pcp/json.ts';
import { MAX_PAGE_BYTES } from '../../../pcp/limits.ts';
import type { IncomingPage } from '../../import/format.ts';
import { inParts } from '../../import/parts.ts';
import { Unreadable } from '../../import/unreadable.ts';
import type { Found } from './json.ts';
import { type Draft, pageOf, timeIn } from './page.ts';
import { lineOf, objectOf, objectsOf, paragraphs, textOf } from './values.ts';

/** The pages that `page_save_conversation` would make, so that it can continue them. */
export function conversationPages(
  found: Found,
  messages: readonly Message[],
  draft: Omit<Draft, 'body'>,
): IncomingPage[] {
  const said = messages.filter(({ text }) => text.trim() !== '');
  if (said.length === 0) {
    throw new Unreadable('has no messages');
  }
  const { title, updated, source } = draft.frontmatter;
  const at = objectOf(source).at ?? said.find((message) => message.at)?.at;
  const frontmatter = {
    ...draft.frontmatter,
    title: lineOf(title, 300) ?? conversationTitle(said),
    updated: updated ?? said.findLast((message) => message.at)?.at ?? at,
    type: 'episodic',
    source: withoutAbsent({ basis: 'provided', session: lineOf(draft.id), at }),
  };
  const bodies = fillParts(said.flatMap(blocksOf), MAX_PAGE_BYTES);
  return inParts(pageOf(found, { ...draft, frontmatter, body: bodies[0] ?? '' }), bodies);
}

/** A conversation is not given up for one message's time. */
export function messageTime(message: JsonObject, key: string): string | undefined {
  try {
    return timeIn(message, key);
  } catch {
    return undefined;
  }
}

/** The words in Anthropic's content blocks, without thinking, tool calls and their results. */
export function textOfBlocks(content: unknown): string {
  const blocks = objectsOf(content).filter(({ type }) => type === 'text');
  return paragraphs(textOf(content), ...blocks.map(({ text }) => textOf(text)));
}

export function attached(name: unknown): string {
  return `[Attached: ${lineOf(name) ?? 'a file'}]`;
}

export interface Turn {
  id: string;
  parent: string;
  message: JsonObject;
}

/**
 * Editing or regenerating a message forks a conversation. This is the branch that ends in `leaf`,
 * or else in the last turn. Where links are missing nothing can be ruled out, so all turns stay.
 */
export function shownBranch(turns: readonly Turn[], leaf: unknown): Turn[] {
  const byId = new Map(turns.map((turn) => [turn.id, turn]));
  const roots = turns.filter(({ parent }) => !byId.has(parent));
  const haveOneStem = roots.every(({ parent }) => parent !== '' && parent === roots[0]?.parent);
  if (byId.size < turns.length || (roots.length > 1 && !haveOneStem)) {
    return [...turns];
  }
  const parents = new Set(turns.map(({ parent }) => parent));
  let turn = byId.get(textOf(leaf)) ?? turns.findLast(({ id }) => !parents.has(id)) ?? turns.at(-1);
  const branch = new Set<Turn>();
  while (turn && !branch.has(turn)) {
    branch.add(turn);
    turn = byId.get(turn.parent);
  }
  return [...branch].reverse();
}
