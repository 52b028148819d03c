import { z } from 'zod';
import { type Caller, hasRight } from '../../../access/caller.ts';
import { defineOperation } from '../../../access/operation.ts';
import type { Services } from '../../../host/host.ts';
import type { MemoryServices } from '../../../memory/commit.ts';
import { requirePage } from '../../../memory/locate.ts';
import { readPage } from '../../../memory/read-page.ts';
import { addressOfRef, refOf } from '../../../memory/reference.ts';
import { partitionOf } from '../../../pcp/page-summary.ts';
import { invalidInput } from '../../../pcp/validation.ts';
import { listMemory, listPages } from '../../../search/list-pages.ts';
import { cutPassages } from '../../../search/text/passages.ts';
import type { Page } from '../../../store/context/page-sealing.ts';
import { defineTool, READS } from '../../tool.ts';
import { requireBucket } from './buckets.ts';
import {
  fitting,
  inline,
  lines,
  markdownSchema,
  quoted,
  sourceTypeOf,
  startOfText,
  withData,
} from './markdown.ts';

const LISTED_ITEMS = 100;
/** More than can ever fit in a result. */
const MOST_CHUNKS = 500;

export function summaryOf(body: string): string {
  return inline(startOfText(body, 160));
}

function entryOf(caller: Caller, page: Page): string {
  const isEditable = hasRight(caller, partitionOf(page.frontmatter), 'write');
  const size = `${cutPassages(page.body).length} chunks, ${Buffer.byteLength(page.body)} bytes`;
  return lines(
    `- **${inline(page.frontmatter.title)}** (contextId: \`${refOf(page)}\`)`,
    `  Source type: ${sourceTypeOf(page)}`,
    `  File name: ${page.path}.md`,
    `  Size: ${size}, ${isEditable ? 'editable' : 'read-only'}`,
    `  Summary: ${summaryOf(page.body)}`,
  );
}

export const listItemsTool = defineTool({
  title: 'List items in a memory bucket',
  description:
    'Call this to see what one bucket holds, newest first: titles, summaries, and the ids that ' +
    'read_context takes. To find something by its content, call search_memory.',
  hints: READS,
  operation: defineOperation({
    action: 'list_items_in_memory_bucket',
    input: z.object({
      profile_id: z.string().max(600).describe("A bucket's id, from get_user_memory_buckets."),
    }),
    output: markdownSchema,
    admit: listMemory.admit,
    categories: listMemory.categories,
    async run(call, { profile_id }, { search }: MemoryServices) {
      // The tool has no argument for paging, so a later part of the list is `ID#CURSOR`.
      const [partition = '', cursor] = profile_id.split('#');
      requireBucket(call.caller, partition);
      const request = { partition, cursor, order: 'recent', include_archived: true } as const;
      const list = async (limit: number) => {
        const listed = await listPages(call, search, { ...request, limit });
        const entries = fitting(listed.pages.map((page) => entryOf(call.caller, page)));
        return { ...listed, entries };
      };

      const most = await list(LISTED_ITEMS);
      const { pages, entries, total, next_cursor } =
        most.entries.length < most.pages.length ? await list(most.entries.length) : most;
      call.trail.returned(pages);
      return withData(
        `Total: ${total} items`,
        ...entries,
        next_cursor && `There are more. Call again with profile_id="${partition}#${next_cursor}".`,
      );
    },
  }),
});

export const readContextTool = defineTool({
  title: 'Read memory item',
  description:
    'Call this for the whole text of an item that a search or a list showed you. A long one ' +
    'comes in parts, and its last line says how to read on.',
  hints: READS,
  operation: defineOperation({
    action: 'read_context',
    input: z.object({
      context_id: z.string().min(1).max(300).describe("An item's contextId."),
      start_chunk: z.int().min(0).default(0).describe('The first chunk to read.'),
      limit: z.int().min(0).default(0).describe('How many chunks to read. 0 is all that fit.'),
    }),
    output: markdownSchema,
    admit: readPage.admit,
    categories: readPage.categories,
    async run(call, { context_id: id, start_chunk: start, limit }, { uses }: Services) {
      const page = await requirePage(call, call.records, addressOfRef(id));
      uses.note(call, page);
      const spans = cutPassages(page.body);
      if (start >= spans.length) {
        throw invalidInput([`start_chunk: must be below ${spans.length}`]);
      }
      // From one chunk's start to the next one's, so that what lies between them is kept.
      const offsetOf = (chunk: number) => (chunk === 0 ? 0 : spans[chunk]?.start);
      const textOf = (from: number, to: number) => page.body.slice(offsetOf(from), offsetOf(to));
      const wanted = spans.slice(start, start + Math.min(limit || MOST_CHUNKS, MOST_CHUNKS));
      const each = wanted.map((_, index) => quoted(page, textOf(start + index, start + index + 1)));
      const end = start + fitting(each).length;

      call.trail.count({ returned: 1 });
      return withData(
        `# ${inline(page.frontmatter.title)}`,
        lines(
          `- File name: ${page.path}.md`,
          `- Source type: ${sourceTypeOf(page)}`,
          `- Chunks: ${start}-${end - 1} of ${spans.length}`,
          `- Description: ${summaryOf(page.body)}`,
        ),
        quoted(page, textOf(start, end)),
        end < spans.length && `There is more. Call again with start_chunk=${end}`,
      );
    },
  }),
});
