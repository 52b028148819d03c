import { z } from 'zod';
import { ERROR_CODES } from './errors.ts';

export const MAX_AUDITED_OBJECTS = 100;

const count = z.int().min(0).optional();

/** PCP §7.5: who touched which categories, never the content. */
export const auditEntrySchema = z.object({
  id: z.string(),
  at: z.string(),
  principal: z.string().optional(),
  on_behalf_of: z.string().optional(),
  client: z.string().optional(),
  grant: z.string().optional(),
  channel: z.enum(['mcp', 'management', 'import', 'export', 'system']),
  action: z.string(),
  categories: z.array(z.string()),
  partitions: z.array(z.string()).optional(),
  outcome: z.enum(['ok', ...ERROR_CODES]),
  counts: z.object({ matched: count, returned: count, written: count, deleted: count }).optional(),
  object_ids: z.array(z.string()).optional(),
  review_verb: z.string().optional(),
  duration_ms: count,
});

export type AuditEntry = z.infer<typeof auditEntrySchema>;
export type Channel = AuditEntry['channel'];
export type AuditCounts = NonNullable<AuditEntry['counts']>;
