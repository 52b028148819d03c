import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import { selectionFor } from './filters.ts';
import { label } from './index/page-facts.ts';
import { rowOf, termsFrom } from './index/postings.ts';
import { compareText } from './index/string-table.ts';
import { buildMask, type Mask } from './ranking/mask.ts';
import type { SearchService } from './search-service.ts';

const MAX_VALUES = 200;

const facetSchema = z.array(z.object({ name: z.string(), pages: z.int() }));

/** What there is to filter by, commonest first. Names are in lower case, as filters match them. */
export const listFacets = defineOperation({
  action: 'memory.facets',
  input: z.object({}),
  output: z.object({ tags: facetSchema, clients: facetSchema }),
  admit: inPerson,
  categories: ['memory'],
  async run(call, _input, { search }: { search: SearchService }) {
    const { index } = await search.indexFor(call);
    const mask = buildMask(index, selectionFor(call, {}));
    return { tags: countLabels(mask, label.tag('')), clients: countLabels(mask, label.client('')) };
  },
});

function countLabels(mask: Mask, prefix: string): z.infer<typeof facetSchema> {
  const counts = new Map<string, number>();
  for (const { segment, rows } of mask.parts) {
    const isSelected = new Uint8Array(segment.pageCount);
    for (const row of rows) {
      isSelected[row] = 1;
    }
    for (const [term, entries] of termsFrom(segment.data.labels, prefix)) {
      const pages = entries.reduce((sum, entry) => sum + (isSelected[rowOf(entry)] ?? 0), 0);
      if (pages > 0) {
        counts.set(term, (counts.get(term) ?? 0) + pages);
      }
    }
  }
  return [...counts]
    .map(([term, pages]) => ({ name: term.slice(prefix.length), pages }))
    .sort((a, b) => b.pages - a.pages || compareText(a.name, b.name))
    .slice(0, MAX_VALUES);
}
