import { z } from 'zod';
import { readPage } from '../../memory/read-page.ts';
import { DATA_NOTICE } from '../../pcp/framing.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { type PageSummary, summarize } from '../../pcp/page-summary.ts';
import { searchMemory } from '../../search/find-pages.ts';
import { uriOfId } from '../resources/uris.ts';
import { defineTool, READS, type Tool } from '../tool.ts';
import { translate } from '../translate.ts';
import { PCP_TOOLSET } from './pcp-toolset.ts';

/** `fetch` takes one string: a page's id or `/PATH`, and for a later part, `#OFFSET`. */
const REFERENCE = /^(?:\/(?<path>[^#]*)|(?<id>[^#]*))(?:#(?<offset>\d{1,9}))?$/;

const documentSchema = z.object({
  id: z.string(),
  title: z.string(),
  text: z.string(),
  url: z.string(),
});

/** A restored page may have no id. It then gets no URL, since its path is content. */
function cite({ id, path, title }: PageSummary) {
  return { id: id ?? `/${path}`, title, url: id === undefined ? '' : uriOfId(id) };
}

const searchTool = defineTool({
  title: 'Search memory for documents',
  description:
    "Call this to research the user's own long-term memory: their people, plans, preferences, " +
    'projects and decisions. It returns the best pages with a short excerpt of each. Pass an id ' +
    'to fetch for the whole page.',
  hints: READS,
  operation: translate(searchMemory, {
    action: 'search',
    input: z.object({
      query: z.string().describe('What to look for, as a question or a few words.'),
    }),
    output: z.object({ notice: z.string(), results: z.array(documentSchema) }),
    toBase: ({ query }) => ({ query }),
    fromBase: ({ results }) => ({
      notice: DATA_NOTICE,
      results: results.map((result) => ({ ...cite(result), text: result.snippet })),
    }),
  }),
});

const fetchTool = defineTool({
  title: 'Fetch memory document',
  description:
    'Call this for the whole text of a page that search found. A long page comes in parts: fetch ' +
    'metadata.next_id to read on.',
  hints: READS,
  operation: translate(readPage, {
    action: 'fetch',
    input: z.object({
      id: z
        .string()
        .max(300)
        .regex(REFERENCE, 'must be exactly as an earlier result gave it')
        .describe('An id from search, or the next_id of a long page.'),
    }),
    output: documentSchema.extend({
      notice: z.string(),
      metadata: z.record(z.string(), z.string().optional()),
    }),
    toBase(input) {
      const { path, id, offset = 0 } = REFERENCE.exec(input.id)?.groups ?? {};
      return { path, id, offset: Number(offset) };
    },
    fromBase(page, { id }) {
      const summary = summarize(page);
      const cited = cite(summary);
      const metadata = withoutAbsent({
        path: summary.path,
        updated: summary.updated,
        origin: summary.source?.origin,
        client: summary.source?.client,
        review: summary.review_state,
        lifecycle: summary.lifecycle,
        next_id: page.next_offset === undefined ? undefined : `${cited.id}#${page.next_offset}`,
      });
      return { notice: DATA_NOTICE, ...cited, id, text: page.body, metadata };
    },
  }),
});

/** ChatGPT's research needs these two names, and parses their one text block as JSON. */
export const CHATGPT_TOOLSET: readonly Tool[] = [...PCP_TOOLSET, searchTool, fetchTool];
