import { z } from 'zod';
import { objectIdSchema, partitionSchema, pathSchema, principalSchema } from './names.ts';
import { dateOrTimeSchema, utcSchema } from './time.ts';

export const pageTypeSchema = z.enum(['episodic', 'semantic', 'procedural']);
export const sensitivitySchema = z.enum(['normal', 'sensitive']);
export const lifecycleSchema = z.enum(['active', 'validated', 'stale', 'archived']);
export const reviewStateSchema = z.enum(['proposed', 'approved', 'rejected']);
export const originSchema = z.enum([
  'chat',
  'agent',
  'connector',
  'import',
  'user',
  'consolidation',
]);

export type ReviewState = z.infer<typeof reviewStateSchema>;

const fraction = z.number().min(0).max(1);
const anyObject = z.record(z.string(), z.unknown());
const actorAt = z.strictObject({ by: principalSchema, at: utcSchema });

function uniqueList<T extends z.ZodType>(item: T): z.ZodArray<T> {
  return z.array(item).refine((items) => new Set(items).size === items.length, 'holds a repeat');
}

export const sourceSchema = z.strictObject({
  origin: originSchema.optional(),
  basis: z.enum(['provided', 'observed', 'inferred']).optional(),
  principal: principalSchema.optional(),
  on_behalf_of: principalSchema.optional(),
  client: z.string().max(512).optional(),
  session: z.string().max(256).optional(),
  at: dateOrTimeSchema.optional(),
});

const relationSchema = z.strictObject({
  rel: z
    .string()
    .regex(
      /^(supersedes|contradicts|refines|about|[a-z][a-z0-9-]*:[a-z][a-z0-9_-]*)$/,
      'must be supersedes, contradicts, refines, about, or PREFIX:NAME',
    ),
  target: pathSchema,
  confidence: fraction.optional(),
});

const reviewSchema = z
  .strictObject({
    state: reviewStateSchema,
    generated: actorAt.optional(),
    verified: z.array(actorAt).optional(),
    rejected: actorAt.optional(),
  })
  .refine((review) => review.state !== 'rejected' || review.rejected, 'needs "rejected"');

const importSchema = z.strictObject({
  format: z.string().regex(/^[a-z][a-z0-9-]{0,49}$/),
  at: utcSchema,
  exporter: z.string().max(100).optional(),
  context: z.string().max(512).optional(),
  id: z.string().max(256).optional(),
  path: pathSchema.optional(),
  sha256: z
    .string()
    .regex(/^[a-f0-9]{64}$/)
    .optional(),
  recorded_at: utcSchema.optional(),
  source: anyObject.optional(),
  review: anyObject.optional(),
  partition: z.string().max(64).optional(),
  fields: anyObject.optional(),
});

/** The keys of PCP §5.2.1, in the order in which a page's file lists them. */
export const frontmatterKeys = {
  title: z.string().min(1).max(300),
  updated: utcSchema,
  id: objectIdSchema.optional(),
  type: pageTypeSchema.optional(),
  tags: uniqueList(z.string().min(1).max(100)).optional(),
  sensitivity: sensitivitySchema.optional(),
  lifecycle: lifecycleSchema.optional(),
  confidence: fraction.optional(),
  importance: fraction.optional(),
  valid_from: dateOrTimeSchema.optional(),
  valid_until: dateOrTimeSchema.optional(),
  recorded_at: utcSchema.optional(),
  expires: utcSchema.optional(),
  partition: partitionSchema.optional(),
  source: sourceSchema.optional(),
  derived_from: uniqueList(pathSchema).optional(),
  relations: z.array(relationSchema).optional(),
  review: reviewSchema.optional(),
  x_import: importSchema.optional(),
};

export function isExtensionKey(key: string): boolean {
  return /^x[_-][A-Za-z0-9_-]+$/.test(key);
}

export const frontmatterSchema = z.looseObject(frontmatterKeys).check(({ value, issues }) => {
  for (const key of Object.keys(value)) {
    if (!Object.hasOwn(frontmatterKeys, key) && !isExtensionKey(key)) {
      const message = 'is not a frontmatter key; start a key of your own with x_';
      issues.push({ code: 'custom', input: value, path: [key], message });
    }
  }
});

export type Frontmatter = z.infer<typeof frontmatterSchema>;
