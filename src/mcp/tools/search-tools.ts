import { pageItem } from '../../pcp/framing.ts';
import { type SearchResult, searchMemory } from '../../search/find-pages.ts';
import { listMemory } from '../../search/list-pages.ts';
import { defineTool, READS } from '../tool.ts';

export const memorySearchTool = defineTool({
  title: 'Search memory',
  description:
    'Call this before answering anything that may depend on what the user has said or done ' +
    'before, with you or with another assistant: their people, plans, preferences, projects and ' +
    'decisions. Call it before saving too, to update a page instead of repeating it. It searches ' +
    'by meaning and by keywords, and returns the best pages with their matching passages; ' +
    'memory_read gives a whole page. The best result may still be beside the point, so judge it ' +
    'by its text. A date in the query favours pages from then; since and until exclude all others.',
  hints: READS,
  isAlwaysLoaded: true,
  operation: searchMemory,
  present: ({ results, ...facts }) => ({
    facts: { returned: results.length, ...facts },
    stored: results.map((result) =>
      pageItem(result, textOf(result), { score: result.score, weak: result.weak }),
    ),
  }),
});

function textOf({ title, snippet, passages }: SearchResult): string {
  const texts = passages.map(({ text }) => text);
  const shown = texts.some((text) => text.includes(snippet)) ? texts : [snippet, ...texts];
  return `${title}\n\n${shown.join('\n[…]\n')}`.trimEnd();
}

export const memoryListTool = defineTool({
  title: 'List memory pages',
  description:
    'Call this for an overview of what is stored: what lies under a path such as projects/, what ' +
    'has a tag, or what was saved lately (order "recent"). It returns titles and paths without ' +
    'bodies, and the total number of pages that pass the filters. To find something by its ' +
    'content, call memory_search.',
  hints: READS,
  operation: listMemory,
  present: ({ pages, ...facts }) => ({
    facts: { returned: pages.length, ...facts },
    stored: pages.map((page) => pageItem(page, page.title)),
  }),
});
