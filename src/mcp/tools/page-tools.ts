import { deletePage } from '../../memory/delete-page.ts';
import { movePage } from '../../memory/move-page.ts';
import { readPage } from '../../memory/read-page.ts';
import { restorePage } from '../../memory/restore-page.ts';
import { writePage } from '../../memory/write-page.ts';
import { pageItem, wholePageItem } from '../../pcp/framing.ts';
import { UNDO_DAYS } from '../../pcp/limits.ts';
import { CHANGES, defineTool, READS, REMOVES } from '../tool.ts';

export const memoryReadTool = defineTool({
  title: 'Read memory page',
  description:
    'Call this for the whole text of a page that a search, a list or the brief showed you, and ' +
    'before rewriting one. Give its path or its id. A long page comes in parts: pass next_offset ' +
    'as offset to read on. Set history to list its earlier versions, and version to read one. ' +
    'Set links to see the pages linked to and from it, as when asked why something is so.',
  hints: READS,
  operation: readPage,
  present: ({ path, frontmatter, body, graph, ...facts }) => ({
    facts: { ...facts, graph: graph && { edges: graph.edges, truncated: graph.truncated } },
    stored: [
      wholePageItem({ path, frontmatter }, body, { kind: facts.revision ? 'revision' : 'page' }),
      ...(graph?.nodes ?? [])
        .slice(1)
        .map((node) => pageItem(node, node.title, { depth: node.depth, pinned: node.pinned })),
    ],
  }),
});

export const memoryWriteTool = defineTool({
  title: 'Write memory page',
  description:
    'Call this when the user asks you to remember something, or tells you something that will ' +
    'still matter in later conversations: a preference, a decision and its reason, a fact about ' +
    'their life, people or projects, or how they want something done. Their other assistants ' +
    'will read it. Do not save greetings, passing remarks, your own guesses, what is easy to ' +
    'look up, or passwords.\n' +
    'Search first, and update the page on that topic if there is one. Keep to one topic a page, ' +
    'in sentences that make sense on their own, with dates spelt out. Give a new page a ' +
    'frontmatter.title, and mark health, legal, money or intimate matters sensitive.\n' +
    'Modes: replace (the default) creates the page or OVERWRITES all of it, keeping the old text ' +
    'in history. append adds body at the end, and with an empty body changes only the ' +
    'frontmatter. replace_section puts body under the heading named in section. replace_text ' +
    'puts body in the place of find.\n' +
    'When a fact has changed and gets a new page, name the old one in supersedes. The result ' +
    'lists similar pages: read any that may conflict. [[Title]] in a body links to that page.',
  hints: { readOnlyHint: false, destructiveHint: true, idempotentHint: false },
  isAlwaysLoaded: true,
  operation: writePage,
});

export const pageMoveTool = defineTool({
  title: 'Move memory page',
  description:
    'Call this to give a memory page a better path, or another partition. It keeps its id, text ' +
    'and history, and never overwrites another page.',
  hints: CHANGES,
  operation: movePage,
});

export const pageDeleteTool = defineTool({
  title: 'Delete memory page',
  description:
    'Call this when the user asks you to forget something. Search first, then delete that one ' +
    `page by its id or path. page_restore can undo it for ${UNDO_DAYS} days. To remove one fact ` +
    'from a longer page, use memory_write with mode replace_text.',
  hints: REMOVES,
  operation: deletePage,
  question: ({ path, id }) =>
    (path ?? id) &&
    `Delete the memory page ${path ?? id}? It can be restored for ${UNDO_DAYS} days.`,
});

export const pageRestoreTool = defineTool({
  title: 'Restore memory page',
  description:
    'Call this to undo a mistake. With the id of a deleted page, it brings that page back. With ' +
    'a version from memory_read, it makes that earlier text current again; the text that it ' +
    'replaces stays in history.',
  hints: CHANGES,
  operation: restorePage,
});
