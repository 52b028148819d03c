import { spelledOut } from '../../words/text.ts';

/** How a link reads from the page that makes it, and from the page that it leads to. */
const WORDS = new Map([
  ['links_to', ['Mentions', 'Mentioned in']],
  ['related', ['Related to', 'Related to']],
  ['about', ['About', 'Subject of']],
  ['derived_from', ['Made from', 'Source of']],
  ['caused_by', ['Caused by', 'Led to']],
  ['supports', ['Supports', 'Supported by']],
  ['follows', ['Follows', 'Followed by']],
  ['refines', ['Refines', 'Refined by']],
  ['supersedes', ['Replaces', 'Replaced by']],
  ['contradicts', ['Contradicts', 'Contradicted by']],
]);

export function linkWords(type: string, isOutgoing: boolean): string {
  const name = type.replace(/^.*:/, '');
  return WORDS.get(name)?.[isOutgoing ? 0 : 1] ?? (isOutgoing ? spelledOut(name) : 'Linked from');
}
