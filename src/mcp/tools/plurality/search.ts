import { z } from 'zod';
import { defineOperation } from '../../../access/operation.ts';
import type { Services } from '../../../host/host.ts';
import { refOf } from '../../../memory/reference.ts';
import { MAX_RESULT_BYTES } from '../../../pcp/limits.ts';
import { partitionOf } from '../../../pcp/page-summary.ts';
import { partitionsOf } from '../../../people/buckets/views.ts';
import { type FoundPages, findPages, searchMemory } from '../../../search/find-pages.ts';
import { cutPassages } from '../../../search/text/passages.ts';
import { defineTool, READS } from '../../tool.ts';
import { nameOf, requireBucket } from './buckets.ts';
import {
  fitting,
  inline,
  lines,
  markdownSchema,
  paragraphs,
  quoted,
  startOfText,
  withData,
} from './markdown.ts';

const MOST_ITEMS = 100;
const CHUNKS_PER_ITEM = 5;
const CHUNK_CHARACTERS = 300;

function entryOf({ page, result: { passages, score } }: FoundPages['found'][number]): string {
  const chunks = cutPassages(page.body).map(({ start, end }) => page.body.slice(start, end));
  const shown = passages.slice(0, CHUNKS_PER_ITEM);
  const facts = `${shown.length} matches, best score: ${score.toFixed(2)}`;
  return lines(
    `### ${inline(page.frontmatter.title)} (contextId: \`${refOf(page)}\`, ${facts})`,
    ...shown.flatMap(({ text, score }) => [
      `- Chunk ${chunks.findIndex((chunk) => chunk.includes(text))} (score: ${score.toFixed(2)})`,
      quoted(page, startOfText(text, CHUNK_CHARACTERS)),
    ]),
  );
}

export const searchTool = defineTool({
  title: 'Search memory',
  description:
    'Call this before answering anything that may depend on what the user has saved. It ' +
    'searches by meaning and by keywords, and returns the best items with the start of their ' +
    'matching chunks. read_context gives a whole item.',
  hints: READS,
  operation: defineOperation({
    action: 'search_memory',
    input: z.object({
      query: z.string().min(1).max(2000).describe('What to look for, in plain words.'),
      profile_ids: z.array(z.string()).optional().describe('Only these buckets. Default: all.'),
      k: z.int().min(1).default(5).describe('The most items to return.'),
    }),
    output: markdownSchema,
    admit: searchMemory.admit,
    categories: searchMemory.categories,
    async run(call, { query, profile_ids: partitions = [], k }, { search, uses }: Services) {
      for (const name of partitions) {
        requireBucket(call.caller, name);
      }
      const limit = Math.min(k, MOST_ITEMS);
      const request = { query, partitions, limit, token_budget: MAX_RESULT_BYTES };
      const { found } = await findPages(call, search, request);
      const known = await partitionsOf(call);
      const headingOf = (name: string): string => {
        const partition = known.find((each) => each.name === name);
        return `## ${partition ? nameOf(call.caller, partition) : name} (profileId: \`${name}\`)`;
      };

      const hits = found.map((hit) => ({
        page: hit.page,
        heading: headingOf(partitionOf(hit.page.frontmatter)),
        entry: entryOf(hit),
      }));
      const shown = hits.slice(0, fitting(hits.map((hit) => hit.heading + hit.entry)).length);
      const groups = new Map<string, string>();
      for (const { page, heading, entry } of shown) {
        call.trail.page(page);
        uses.note(call, page);
        groups.set(heading, paragraphs(groups.get(heading) ?? heading, entry));
      }
      call.trail.count({ returned: shown.length });
      return withData(
        shown.length > 0 ? `Found ${shown.length} items` : 'No results found.',
        ...groups.values(),
        shown.length < hits.length &&
          'More items match than fit. Narrow the query, or give fewer profile_ids.',
      );
    },
  }),
});
