import { z } from 'zod';
import { defineOperation, inPerson } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { withoutTurnHeadings } from '../../memory/conversation/format.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { cursorSchema, partitionSchema } from '../../pcp/names.ts';
import { Pace } from '../../search/index/pace.ts';
import type { PageRef } from '../../search/index/segment.ts';
import { listPages } from '../../search/list-pages.ts';
import { newestFirst } from '../../search/ranking/top.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { keyOf, otherEnd } from '../edges.ts';
import { describeNode, nodeSchema, type OpenGraph, openGraph } from '../open-graph.ts';
import { best, byMeaning } from './candidates.ts';
import { findLookalikes, type Lookalike, likenessSchema } from './lookalikes.ts';
import { writtenAt } from './written-at.ts';

const PAGES_PER_CALL = 50;
const EXCERPT_LENGTH = 300;

const sideSchema = nodeSchema.extend({ excerpt: z.string() });

/** Looks at some pages, newest first. Any link between two but `contradicts` settles the pair. */
export const listPairs = defineOperation({
  action: 'memory.list_pairs',
  input: z.object({ partition: partitionSchema.optional(), cursor: cursorSchema.optional() }),
  output: z.object({
    pairs: z.array(likenessSchema.extend({ newer: sideSchema, older: sideSchema })),
    examined: z.int(),
    next_cursor: z.string().optional(),
  }),
  admit: inPerson,
  categories: ['memory'],
  async run(call, { partition, cursor }, services: MemoryServices) {
    const request = { order: 'recent' as const, limit: PAGES_PER_CALL, partition, cursor };
    const { pages, next_cursor } = await listPages(call, services.search, request);
    const graph = await openGraph(call, services, { partitions: partition ? [partition] : [] });
    await graph.open.vectors?.catchUp();

    const pairs = [];
    const shown = new Map<number, Page>();
    const pace = new Pace();
    for (const page of pages) {
      for (const { page: other, ...likeness } of await olderLookalikes(graph, page)) {
        const isNewer = (await writtenAt(call, page)) >= (await writtenAt(call, other));
        const [newer, older] = isNewer ? [page, other] : [other, page];
        pairs.push({ ...likeness, newer: describeSide(newer), older: describeSide(older) });
        shown.set(newer.key, newer).set(older.key, older);
      }
      if (pace.isDue) {
        await pace.rest();
      }
    }
    call.trail.returned([...shown.values()]);
    return withoutAbsent({ pairs, examined: pages.length, next_cursor });
  },
});

async function olderLookalikes(graph: OpenGraph, page: Page): Promise<Lookalike[]> {
  const links = graph.look();
  const node = links.nodeOf(page);
  if (!node) {
    return [];
  }
  const edges = links.edgesOf(page);
  const linked = new Set(edges.map((edge) => keyOf(otherEnd(edge, page.key))));
  const isOlder = (other: PageRef) => newestFirst(node, other) < 0;
  const isWanted = (other: PageRef) => isOlder(other) && !linked.has(keyOf(other));
  const contradicted = edges
    .filter(({ type }) => type === 'contradicts')
    .map((edge) => otherEnd(edge, page.key));

  const sample = { path: page.path, title: page.frontmatter.title, body: page.body };
  const close = byMeaning(graph.open, links.mask, node, isWanted);
  const found = await findLookalikes(graph, sample, { links, isWanted, close });
  const marked = new Map(
    (await graph.read(best(contradicted.filter(isOlder)))).map((other): [number, Lookalike] => [
      other.key,
      { page: other, reason: 'marked', may_conflict: true },
    ]),
  );
  return [...marked.values(), ...found];
}

function describeSide(page: Page): z.infer<typeof sideSchema> {
  const excerpt = withoutTurnHeadings(page.body.slice(0, EXCERPT_LENGTH)).toWellFormed();
  return { ...describeNode(page), excerpt };
}
