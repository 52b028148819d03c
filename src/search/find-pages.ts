import { z } from 'zod';
import { type Call, defineOperation, withScopes } from '../access/operation.ts';
import { waitFor } from '../access/progress.ts';
import type { UseServices } from '../graph/retention/use-counter.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { CHARACTERS_PER_TOKEN } from '../pcp/limits.ts';
import { limitSchema, partitionSchema } from '../pcp/names.ts';
import { pageSummarySchema, summarize } from '../pcp/page-summary.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { readCursor, writeCursor } from './cursor.ts';
import { choosePassages, excerptOf } from './excerpts.ts';
import { filterSchema, selectionFor } from './filters.ts';
import { prepareMeaning } from './meaning.ts';
import { readAsOf } from './past/read-as-of.ts';
import { type Hit, rank } from './ranking/rank.ts';
import { ResultRoom } from './result-room.ts';
import type { SearchService } from './search-service.ts';
import { readQuery } from './text/query.ts';

const DEFAULT_LIMIT = 10;
const DEFAULT_TOKEN_BUDGET = 2000;
const SNIPPET_LENGTH = 200;

const requestSchema = z.object({
  query: z
    .string()
    .min(1)
    .max(2000)
    .describe(
      'What to look for, as a question or a few words. Plain text: there are no operators.',
    ),
  limit: limitSchema.optional().describe(`The most pages to return. Default ${DEFAULT_LIMIT}.`),
  token_budget: z
    .int()
    .min(0)
    .optional()
    .describe(`The most tokens of passages in all, best first. Default ${DEFAULT_TOKEN_BUDGET}.`),
  partitions: z.array(partitionSchema).optional().describe('Only pages in these partitions.'),
  include_stale: z
    .boolean()
    .optional()
    .describe('Also pages that are stale or outside their validity, after the others.'),
  ...filterSchema.shape,
});

const typedRequestSchema = requestSchema.extend({
  half_typed: z
    .boolean()
    .optional()
    .describe('If no page has the last word, look for the words that begin with it.'),
});

const resultSchema = pageSummarySchema.extend({
  /** When it happened if the page says so, and otherwise its last update. */
  date: z.string(),
  snippet: z.string(),
  score: z.number(),
  weak: z.boolean().optional(),
  passages: z.array(z.object({ text: z.string(), score: z.number() })),
});

const outputSchema = z.object({
  results: z.array(resultSchema),
  mode: z.enum(['hybrid', 'keywords']),
  notes: z.array(z.string()),
  as_of_exact: z.boolean().optional(),
  next_cursor: z.string().optional(),
});

const positionSchema = z.tuple([z.literal('search'), z.int().min(1)]);

export type SearchRequest = z.infer<typeof typedRequestSchema>;
export type SearchResult = z.infer<typeof resultSchema>;

export interface FoundPages extends Omit<z.infer<typeof outputSchema>, 'results'> {
  found: { page: Page; result: SearchResult }[];
}

/** Audits nothing: whoever shows a page puts it on the call's trail. */
export async function findPages(
  call: Call,
  search: SearchService,
  request: SearchRequest,
): Promise<FoundPages> {
  const { limit = DEFAULT_LIMIT, token_budget = DEFAULT_TOKEN_BUDGET, cursor } = request;
  const offset = cursor ? readCursor(positionSchema, cursor)[1] : 0;
  const includeStale = request.include_stale ?? false;
  const onlyValid = request.as_of !== undefined && !includeStale;
  const selection = { ...selectionFor(call, request), onlyValid };
  const text = readQuery(request.query, selection.validAt);
  const { terms } = text;

  // The model has a thread of its own, so it loads while the index does.
  search.embedderFor(call.caller.context).wake?.();
  const open = await search.indexFor(call, { mayLagImport: true });
  const { vector, notes } = await waitFor(
    call,
    'Loading the embedding model and embedding new text',
    prepareMeaning(open, open.embedder, request.query, selection),
  );
  const { found, hits, hasMore, isWeak, past } = await readAsOf(call, open, {
    selection,
    byMeaning: vector !== undefined,
    choose: (index) =>
      rank(index, {
        text,
        vector,
        selection,
        includeStale,
        isHalfTyped: request.half_typed,
        offset,
        limit,
      }),
  });

  const room = new ResultRoom();
  const described = found.map((hit) => ({ hit, result: describe(hit, terms, isWeak) }));
  const shown = room
    .takeLeading(described, ({ result }) => result)
    .sort((a, b) => b.hit.score - a.hit.score);
  const { chosen, leftOut } = choosePassages(
    shown.map(({ hit: { page, passages } }) =>
      passages.map(({ start, end, score }) => ({ text: page.body.slice(start, end), score })),
    ),
    { characters: token_budget * CHARACTERS_PER_TOKEN, room, terms },
  );

  const isCut = shown.length < found.length;
  if (!includeStale && found[0]?.isStale) {
    notes.push('No current page matches. These are stale or outside their dates of validity.');
  }
  if (isWeak && found.length > 0) {
    notes.push('Even the best match is weak. Go by its text: it may answer, or be here by chance.');
  }
  if (past?.unembedded) {
    notes.push(`Passages of earlier versions that only keywords could find: ${past.unembedded}.`);
  }
  if (isCut) {
    notes.push('More pages match than fit in one result. Continue with next_cursor.');
  }
  if (leftOut > 0) {
    notes.push(
      `Matching passages left out for lack of room: ${leftOut}. Read a page for all of it.`,
    );
  }
  const next = offset + (isCut ? shown.length : hits.length);
  return withoutAbsent({
    found: shown.map(({ hit, result }, position) => ({
      page: hit.page,
      result: { ...result, passages: chosen[position] ?? [] },
    })),
    mode: vector ? ('hybrid' as const) : ('keywords' as const),
    notes,
    as_of_exact: past?.as_of_exact,
    next_cursor: hasMore || isCut ? writeCursor(['search', next]) : undefined,
  });
}

function describe(
  hit: Hit & { page: Page },
  terms: readonly string[],
  isWeak: boolean,
): SearchResult {
  const [best] = hit.passages;
  const snippet = excerptOf(hit.page.body.slice(best?.start, best?.end), terms, SNIPPET_LENGTH);
  const summary = summarize(hit.page);
  const date = summary.source?.at ?? summary.updated;
  return {
    ...summary,
    date,
    snippet,
    score: hit.score,
    ...(isWeak && { weak: true }),
    passages: [],
  };
}

export const searchMemory = defineOperation({
  action: 'memory_search',
  input: requestSchema,
  output: outputSchema,
  admit: withScopes('memory:read'),
  categories: ['memory'],
  async run(call, request, { search, uses }: { search: SearchService } & UseServices) {
    const { found, ...facts } = await findPages(call, search, request);
    for (const { page } of found) {
      call.trail.page(page);
      uses.note(call, page);
    }
    call.trail.count({ returned: found.length });
    return { results: found.map(({ result }) => result), ...facts };
  },
});

/** For a search box. Assistants type whole words, so their tool is spared the argument. */
export const searchAsTyped = { ...searchMemory, input: typedRequestSchema };
