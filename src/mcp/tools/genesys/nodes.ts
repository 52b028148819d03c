import { z } from 'zod';
import type { Call } from '../../../access/operation.ts';
import { type Edge, keyOf } from '../../../graph/edges.ts';
import { isCausal, type LinkType } from '../../../graph/link-types.ts';
import type { Standing } from '../../../graph/retention/explain.ts';
import { requirePage } from '../../../memory/locate.ts';
import { addressOfRef, refOf } from '../../../memory/reference.ts';
import { isPinned } from '../../../pcp/links.ts';
import { toUtc } from '../../../pcp/time.ts';
import type { ContextRecords } from '../../../store/context/context-records.ts';
import type { Page } from '../../../store/context/page-sealing.ts';

export const nodeIdSchema = z.string().min(1).max(300).describe('An id from an earlier result.');

export function requireNode(call: Call, records: ContextRecords, id: string): Promise<Page> {
  return requirePage(call, records, addressOfRef(id));
}

export function statusOf({ frontmatter }: Page): string {
  if (frontmatter.lifecycle === 'archived') {
    return 'dormant';
  }
  if (isPinned(frontmatter)) {
    return 'core';
  }
  return frontmatter.type === 'episodic' || frontmatter.type === 'semantic'
    ? frontmatter.type
    : 'active';
}

export const nodeSchema = z.object({
  id: z.string(),
  summary: z.string(),
  status: z.string(),
  decay_score: z.number(),
  activation: z.number(),
  causal_weight: z.int(),
  category: z.string().nullable(),
  created_at: z.string(),
  last_reactivated_at: z.string(),
  source_session: z.string(),
});

/** All that Genesys's tools say of a page. Each picks its own keys. */
export function nodeOf({ page, edges, uses, retention }: Standing): z.infer<typeof nodeSchema> {
  const { title, tags, recorded_at, updated, source } = page.frontmatter;
  return {
    id: refOf(page),
    summary: title,
    status: statusOf(page),
    decay_score: retention.score,
    activation: retention.parts.use.value,
    causal_weight: edges.filter(isCausal).length,
    category: tags?.[0] ?? null,
    created_at: recorded_at ?? updated,
    last_reactivated_at: uses ? toUtc(uses.lastAt) : updated,
    source_session: source?.session ?? '',
  };
}

export const LINK_TYPES = {
  caused_by: 'caused_by',
  supports: 'supports',
  derived_from: 'derived_from',
  related_to: 'related',
  contradicts: 'contradicts',
  supersedes: 'supersedes',
  temporal_sequence: 'follows',
} as const satisfies Record<string, LinkType>;

export const edgeTypeSchema = z.enum(Object.keys(LINK_TYPES) as (keyof typeof LINK_TYPES)[]);

const EDGE_TYPES = new Map<string, string>([
  ...Object.entries(LINK_TYPES).map(([theirs, ours]): [string, string] => [ours, theirs]),
  ['refines', 'derived_from'],
  ['continues', 'temporal_sequence'],
]);

export function edgeTypeOf(type: string): string {
  return EDGE_TYPES.get(type) ?? 'related_to';
}

export const edgeSchema = z.object({
  source: z.string(),
  target: z.string(),
  type: z.string(),
  weight: z.number(),
  created_by: z.string(),
});

/** Those of the edges whose ends are both among the pages. */
export function edgesAmong(
  pages: readonly Page[],
  edges: readonly Edge[],
): z.infer<typeof edgeSchema>[] {
  const byKey = new Map(pages.map((page) => [page.key, page]));
  return edges.flatMap((edge) => {
    const [source, target] = [byKey.get(keyOf(edge.source)), byKey.get(keyOf(edge.target))];
    if (!source || !target) {
      return [];
    }
    const created_by = source.frontmatter.source?.client ?? '';
    return {
      source: refOf(source),
      target: refOf(target),
      type: edgeTypeOf(edge.type),
      weight: 1,
      created_by,
    };
  });
}
