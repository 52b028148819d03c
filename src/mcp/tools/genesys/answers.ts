import { z } from 'zod';
import type { Call } from '../../../access/operation.ts';
import { type Edge, neighboursOf } from '../../../graph/edges.ts';
import type { OpenGraph } from '../../../graph/open-graph.ts';
import type { Standing } from '../../../graph/retention/explain.ts';
import { DATA_NOTICE } from '../../../pcp/framing.ts';
import { withoutAbsent } from '../../../pcp/json.ts';
import { ResultRoom } from '../../../search/result-room.ts';
import type { Page } from '../../../store/context/page-sealing.ts';

export const MOST_RESULTS = 100;
const MOST_CAUSES = 3;

export const countSchema = z.int().min(1).default(10).describe(`At most ${MOST_RESULTS}.`);

export const caveatKeys = {
  low_confidence: z.boolean().optional(),
  valid_from: z.string().optional(),
  valid_until: z.string().optional(),
};

/** What keeps a hit from being taken for a good match, or for current (PCP §5.2.4). */
export function caveatsOf({ frontmatter }: Page, weak: boolean | undefined) {
  const { valid_from, valid_until } = frontmatter;
  return withoutAbsent({ low_confidence: weak, valid_from, valid_until });
}

export function answerSchema<Result extends z.ZodType>(result: Result) {
  return z.object({
    notice: z.string(),
    query: z.literal(''),
    count: z.int(),
    results: z.array(result),
  });
}

/** What a search shows, as far as it fits. The key `query` stays empty: no result repeats one. */
export function answer<Result extends object>(
  call: Call,
  rows: { result: Result; pages: Page[] }[],
) {
  const shown = new ResultRoom().takeLeading(rows, ({ result }) => result);
  call.trail.returned(shown.flatMap(({ pages }) => pages));
  const results = shown.map(({ result }) => result);
  return { notice: DATA_NOTICE, query: '' as const, count: results.length, results };
}

/** The first few pages at the other end of some of a page's edges. */
export function readEnds(
  graph: OpenGraph,
  { page, edges }: Pick<Standing, 'page' | 'edges'>,
  isMeant: (edge: Edge) => boolean,
) {
  const ends = neighboursOf(page, edges.filter(isMeant));
  return graph.read(ends.slice(0, MOST_CAUSES));
}
