import { z } from 'zod';
import { setOf } from './context-descriptor.ts';
import { ERROR_CODES } from './errors.ts';
import { isExtensionKey } from './frontmatter.ts';
import { objectIdSchema, partitionSchema, principalSchema } from './names.ts';
import { utcSchema } from './time.ts';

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

const CATEGORY = new RegExp(
  String.raw`^(memory(\.sensitive)?|review|audit|export|erasure|grant|principal|key|partition|` +
    String.raw`profile\.[a-z][a-z0-9_.]*|conn\.[a-z][a-z0-9]{0,15}|ext\.[a-z][a-z0-9_]*)$`,
);

/** Every rule of PCP's schema, for the entries of an archive. */
export const strictAuditEntrySchema = z
  .looseObject({
    ...auditEntrySchema.shape,
    id: objectIdSchema,
    at: utcSchema,
    principal: principalSchema.optional(),
    on_behalf_of: principalSchema.optional(),
    client: z.string().max(512).optional(),
    grant: z.string().max(128).optional(),
    action: z.string().regex(/^[a-z][a-z0-9_.-]{0,63}$/),
    categories: setOf(z.string().regex(CATEGORY, 'must be a category that PCP defines')),
    partitions: setOf(partitionSchema).optional(),
    counts: auditEntrySchema.shape.counts.unwrap().strict().optional(),
    object_ids: z.array(objectIdSchema).max(MAX_AUDITED_OBJECTS).optional(),
    review_verb: z
      .string()
      .regex(/^(approve|reject|[a-z][a-z0-9-]*:[a-z][a-z0-9_-]*)$/)
      .optional(),
  })
  .refine(
    (entry) =>
      Object.keys(entry).every(
        (key) => Object.hasOwn(auditEntrySchema.shape, key) || isExtensionKey(key),
      ),
    'has a member that PCP does not define and that does not start with x_',
  );

export type AuditEntry = z.infer<typeof auditEntrySchema>;
export type Channel = AuditEntry['channel'];
export type AuditCounts = NonNullable<AuditEntry['counts']>;
