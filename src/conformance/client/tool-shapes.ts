import { z } from 'zod';
import { ERROR_CODES } from '../../pcp/errors.ts';
import { contextKindSchema, pathSchema } from '../../pcp/names.ts';
import { pageSummarySchema } from '../../pcp/page-summary.ts';
import { rightSchema } from '../../pcp/rights.ts';

const object = z.record(z.string(), z.unknown());
const text = z.string().optional();
const profileType = z.enum(['core', 'team', 'none']);

/** Without Holdall's additions. Times, frontmatter and entries have requirements of their own. */
const summary = pageSummarySchema
  .omit({ tags: true, source: true, edited_by: true })
  .extend({ updated: z.string(), score: z.number().optional() });

/** What the standard tools answer, as far as checks rely on it (PCP §6.2). */
export const OUTPUTS = {
  profile_get: z.object({
    profile_type: profileType,
    profile: object.nullable(),
    extensions: object.optional(),
  }),
  profile_update: z.object({
    namespace: z.string(),
    updated: z.string(),
    changed: z.array(z.string()),
  }),
  memory_search: z.object({ results: z.array(summary), as_of_exact: z.boolean().optional() }),
  memory_read: z.object({ path: pathSchema, frontmatter: object, body: z.string() }),
  memory_list: z.object({ pages: z.array(summary) }),
  memory_write: z.object({
    path: z.string(),
    applied: z.boolean(),
    id: text,
    updated: text,
    review_state: text,
    revision: text,
  }),
  memory_propose: z.object({
    path: pathSchema,
    revision: z.string(),
    review_state: z.literal('proposed'),
    target_exists: z.boolean(),
  }),
  review_list: z.object({ items: z.array(object) }),
  review_resolve: z.object({ path: pathSchema, revision: z.string(), state: z.string() }),
  partition_list: z.object({
    partitions: z.array(
      z.object({
        name: z.string(),
        access: z.array(rightSchema),
        review_required: z.boolean().optional(),
      }),
    ),
  }),
  context_brief: z.object({
    kind: contextKindSchema,
    profile_type: profileType,
    memory: z.array(summary),
    omitted: z.array(z.string()),
  }),
  audit_list: z.object({ entries: z.array(object), next_cursor: text }),
  export_create: z.object({
    export_id: z.string(),
    status: z.enum(['pending', 'ready', 'failed']),
    coverage: z.enum(['full', 'partial']),
    download_url: text,
    page_count: z.int().optional(),
  }),
  erase_request: z.object({
    dry_run: z.boolean(),
    would_erase: z.record(z.string(), z.int()).optional(),
  }),
};

export type StandardTool = keyof typeof OUTPUTS;
export type Output<Name> = Name extends StandardTool ? z.infer<(typeof OUTPUTS)[Name]> : unknown;

export function isStandardTool(name: string): name is StandardTool {
  return Object.hasOwn(OUTPUTS, name);
}

/** All that a run may call without leave to write. */
export const READING_TOOLS: readonly string[] = [
  'profile_get',
  'memory_search',
  'memory_read',
  'memory_list',
  'review_list',
  'partition_list',
  'context_brief',
  'audit_list',
];

export const failureSchema = z.object({
  error: z.object({
    code: z.enum(ERROR_CODES),
    message: z.string(),
    required_scopes: z.array(z.string()).optional(),
    violations: z.array(z.string()).optional(),
  }),
});

const maybeObject = object.optional().catch(undefined);

export const toolListSchema = z.object({
  tools: z.array(
    z.looseObject({
      name: z.string(),
      annotations: maybeObject,
      inputSchema: object.catch({}),
      outputSchema: maybeObject,
    }),
  ),
  nextCursor: text,
});

export type ListedTool = z.infer<typeof toolListSchema>['tools'][number];
