import { z } from 'zod';
import { visibilityOf } from '../access/caller.ts';
import type { Call } from '../access/operation.ts';
import { pageTypeSchema } from '../pcp/frontmatter.ts';
import { cursorSchema } from '../pcp/names.ts';
import { dateOrTimeSchema, endOf, startOf, utcSchema } from '../pcp/time.ts';
import { FLAGS, label } from './index/page-facts.ts';
import { everything, type Selection } from './ranking/mask.ts';

const MAX_TAGS = 100;

export const asOfSchema = utcSchema
  .optional()
  .describe(
    'Answer as the memory stood at this UTC time, before later edits. Deleted pages stay out.',
  );

/** What searching and listing have in common. */
export const filterSchema = z.object({
  type: pageTypeSchema.optional().describe('Only pages of this type.'),
  tags: z
    .array(z.string())
    .max(MAX_TAGS)
    .optional()
    .describe('Only pages that have all of these tags, in any letter case.'),
  since: dateOrTimeSchema
    .optional()
    .describe(
      'Only pages from this date (2026-03-01, in UTC) or time onwards. It is compared with when ' +
        'the event happened if the page says so, and otherwise with its last update.',
    ),
  until: dateOrTimeSchema.optional().describe('Only pages up to and including this date or time.'),
  client: z.string().max(512).optional().describe('Only pages that this client created.'),
  include_archived: z.boolean().optional().describe('Also archived pages. Default false.'),
  include_review: z
    .array(z.enum(['proposed', 'rejected']))
    .optional()
    .describe('Also pages in these review states, if you wrote them or may review them.'),
  as_of: asOfSchema,
  cursor: cursorSchema
    .optional()
    .describe('The next_cursor of the previous result, with the same other arguments.'),
});

export type Filters = z.infer<typeof filterSchema> & { partitions?: readonly string[] };

/** The pages that this caller may read and has asked for. */
export function selectionFor({ caller, now }: Call, filters: Filters): Selection {
  const { type, tags = [], client, since, until, as_of, include_review = [] } = filters;
  const visibility = visibilityOf(caller);
  const asked = filters.partitions?.length ? filters.partitions : visibility.partitions;
  const partitions = visibility.partitions.filter((name) => asked.includes(name));
  const reviewed = partitions.filter((name) => visibility.reviewed.includes(name));
  return {
    ...everything(now),
    ...(as_of && { recordedBy: startOf(as_of), validAt: startOf(as_of) }),
    without:
      (visibility.sensitive ? 0 : FLAGS.sensitive) |
      (filters.include_archived ? 0 : FLAGS.archived) |
      (include_review.includes('proposed') ? 0 : FLAGS.proposed) |
      (include_review.includes('rejected') ? 0 : FLAGS.rejected),
    labels: [
      partitions.map(label.partition),
      ...(type ? [[label.type(type)]] : []),
      ...(client ? [[label.client(client)]] : []),
      ...tags.map((tag) => [label.tag(tag)]),
    ],
    reviewLabels: [label.author(visibility.author), ...reviewed.map(label.partition)],
    since: since ? startOf(since) : -Infinity,
    until: until ? endOf(until) : Infinity,
  };
}
