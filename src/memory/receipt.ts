import { z } from 'zod';
import { sensitivitySchema } from '../pcp/frontmatter.ts';
import { withoutAbsent } from '../pcp/json.ts';
import type { Page } from '../store/context/page-sealing.ts';

/** What a caller is told of a change. It holds no stored text. */
export const receiptSchema = z.object({
  path: z.string(),
  id: z.string().optional(),
  applied: z.boolean(),
  change: z.enum([
    'created',
    'replaced',
    'edited',
    'moved',
    'restored',
    'deleted',
    'unchanged',
    'proposed',
  ]),
  updated: z.string(),
  sensitivity: sensitivitySchema.optional(),
  review_state: z.literal('proposed').optional(),
  revision: z.string().optional(),
  target_exists: z.boolean().optional(),
  notes: z.array(z.string()).optional(),
});

export type Receipt = z.infer<typeof receiptSchema>;

export function receiptFor(page: Page, change: Receipt['change'], notes: string[] = []): Receipt {
  const { id, updated, sensitivity } = page.frontmatter;
  return withoutAbsent({
    path: page.path,
    id,
    applied: true,
    change,
    updated,
    sensitivity,
    notes: notes.length > 0 ? notes : undefined,
  });
}
