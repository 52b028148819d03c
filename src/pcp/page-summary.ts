import { z } from 'zod';
import {
  type Frontmatter,
  frontmatterKeys,
  reviewStateSchema,
  sourceSchema,
} from './frontmatter.ts';
import { isJsonObject, type JsonObject, withoutAbsent } from './json.ts';
import { DEFAULT_PARTITION, pathSchema } from './names.ts';

const { id, title, updated, type, tags, partition, sensitivity, lifecycle } = frontmatterKeys;

/** PCP's `page_summary`, plus the tags and the provenance that framing needs (§9.6). */
export const pageSummarySchema = z.object({
  path: pathSchema,
  id,
  title,
  updated,
  type,
  tags,
  partition,
  sensitivity,
  lifecycle,
  review_state: reviewStateSchema.optional(),
  valid_from: z.string().optional(),
  valid_until: z.string().optional(),
  source: sourceSchema.optional(),
  edited_by: z.array(z.string()).optional(),
});

export type PageSummary = z.infer<typeof pageSummarySchema>;

export function summarize(page: { path: string; frontmatter: Frontmatter }): PageSummary {
  const { path, frontmatter } = page;
  const editors = editorsOf(frontmatter).map(({ client }) => client);
  return withoutAbsent({
    path,
    id: frontmatter.id,
    title: frontmatter.title,
    updated: frontmatter.updated,
    type: frontmatter.type,
    tags: frontmatter.tags,
    partition: partitionOf(frontmatter),
    sensitivity: frontmatter.sensitivity,
    lifecycle: frontmatter.lifecycle,
    review_state: frontmatter.review?.state,
    valid_from: frontmatter.valid_from,
    valid_until: frontmatter.valid_until,
    source: frontmatter.source,
    edited_by: editors.length > 0 ? editors : undefined,
  });
}

export interface Author {
  principal: string;
  on_behalf_of?: string;
  client: string;
}

/** An agent is a different author for each human that it acts for (PCP §7.4). */
export function authorKeyOf({ principal, on_behalf_of }: Partial<Author>): string {
  return [principal, on_behalf_of].filter(Boolean).join(' ');
}

/** Who has put text into a page besides its creator, whom `source` names. */
export function editorsOf({ x_edited_by }: JsonObject): Author[] {
  const isAuthor = (value: unknown): value is Author =>
    isJsonObject(value) && typeof value.principal === 'string' && typeof value.client === 'string';
  return Array.isArray(x_edited_by) ? x_edited_by.filter(isAuthor) : [];
}

export function partitionOf(frontmatter: Pick<Frontmatter, 'partition'>): string {
  return frontmatter.partition ?? DEFAULT_PARTITION;
}

export function isSensitive(frontmatter: Pick<Frontmatter, 'sensitivity'>): boolean {
  return frontmatter.sensitivity === 'sensitive';
}

export function isApproved({ review }: Pick<Frontmatter, 'review'>): boolean {
  return (review?.state ?? 'approved') === 'approved';
}

/** Also takes frontmatter that is not checked yet. What is no time has not passed. */
export function isPastExpiry({ expires }: { expires?: unknown }, now: number): boolean {
  return Date.parse(String(expires)) <= now;
}

/** Whom a page names as its author or reviewer. An archive's descriptor must list them all. */
export function principalsNamedIn({ source, review }: Frontmatter): (string | undefined)[] {
  const actors = [review?.generated, review?.rejected, ...(review?.verified ?? [])];
  return [source?.principal, source?.on_behalf_of, ...actors.map((actor) => actor?.by)];
}
