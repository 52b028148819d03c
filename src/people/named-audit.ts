import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import { auditEntrySchema } from '../pcp/audit-entry.ts';
import { DAMAGED, orDamaged } from '../store/context/damage.ts';
import { auditQuerySchema, findEntries } from './audit.ts';

/** An entry may name a hundred objects, and a sentence has room for a few. */
const NAMED_PER_ENTRY = 3;

/** The access log for a person to read: with the titles of the pages that they may read now. */
export const listNamedAudit = defineOperation({
  action: 'audit.list_named',
  input: auditQuerySchema.extend({
    /** Only the calls made under a grant or token, or only the others. */
    by_client: z.boolean().optional(),
  }),
  output: z.object({
    entries: z.array(auditEntrySchema),
    pages: z.array(z.object({ id: z.string(), title: z.string() })),
    next_cursor: z.string().optional(),
  }),
  admit: inPerson,
  categories: ['audit'],
  async run(call, { by_client, ...query }) {
    const found = await findEntries(call, query, by_client);
    const ids = found.entries
      .filter(({ categories }) => categories.includes('memory'))
      .flatMap(({ object_ids = [] }) => object_ids.slice(0, NAMED_PER_ENTRY));
    const pages = [];
    for (const id of new Set(ids)) {
      const page = await orDamaged(() => call.records.pages.byId(id));
      if (page && page !== DAMAGED) {
        call.trail.page(page);
        pages.push({ id, title: page.frontmatter.title });
      }
    }
    return { ...found, pages };
  },
});
