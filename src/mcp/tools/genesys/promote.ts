import { z } from 'zod';
import { type Call, defineOperation } from '../../../access/operation.ts';
import { changeFrontmatter } from '../../../graph/change-frontmatter.ts';
import { type Edge, keyOf, neighboursOf } from '../../../graph/edges.ts';
import { leadsTo } from '../../../graph/link-pages.ts';
import { withoutLinks } from '../../../graph/link-types.ts';
import { openGraph } from '../../../graph/open-graph.ts';
import { commitPages, type MemoryServices } from '../../../memory/commit.ts';
import { movePage } from '../../../memory/move-page.ts';
import { checkMayChange, checkMayWriteIn } from '../../../memory/permissions.ts';
import { refOf } from '../../../memory/reference.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { WIKILINK_TYPE } from '../../../pcp/links.ts';
import { isSensitive, partitionOf } from '../../../pcp/page-summary.ts';
import type { ContextRecords } from '../../../store/context/context-records.ts';
import type { Page } from '../../../store/context/page-sealing.ts';
import { defineTool, REMOVES } from '../../tool.ts';
import { edgeSchema, edgesAmong, nodeIdSchema, requireNode } from './nodes.ts';
import { privateBuckets, sharedPlace } from './places.ts';

/** Few enough for one short transaction. */
const MAX_LINKS = 100;

const actionSchema = z.enum(['keep_private', 'promote_all', 'delete_links']);

interface Plan {
  page: Page;
  neighbours: Page[];
  edges: Edge[];
  partition: string;
  promoted: Page[];
  /** Private neighbours that stay private. */
  skipped: Page[];
  cut: Edge[];
}

async function planPromotion(
  call: Call,
  services: MemoryServices,
  {
    node_id,
    org_id,
    action,
  }: { node_id: string; org_id: string; action: z.infer<typeof actionSchema> },
): Promise<Plan> {
  const partition = await sharedPlace(call, call.records, org_id);
  const page = await requireNode(call, call.records, node_id);
  const own = await privateBuckets(call, call.records);
  const isPrivate = ({ frontmatter }: Page) => own.includes(partitionOf(frontmatter));
  if (!isPrivate(page) && partitionOf(page.frontmatter) !== partition) {
    throw new PcpError('invalid_input', 'node_id: that memory is in another shared bucket');
  }
  checkMayChange(call.caller, page.frontmatter);
  checkMayWriteIn(call.caller, partition);

  const graph = await openGraph(call, services);
  const edges = graph.look().edgesOf(page);
  if (edges.length > MAX_LINKS) {
    throw new PcpError('too_large', `it has over ${MAX_LINKS} links; ask the user to move it`);
  }
  const neighbours = await graph.read(neighboursOf(page, edges));
  // Only what was named is shared if it is sensitive or was put away.
  const comesAlong = (other: Page) =>
    action === 'promote_all' &&
    !isSensitive(other.frontmatter) &&
    other.frontmatter.lifecycle !== 'archived';
  const skipped = neighbours.filter((other) => isPrivate(other) && !comesAlong(other));
  const isCut = ({ source, target, type }: Edge) =>
    type !== WIKILINK_TYPE &&
    skipped.some(({ key }) => key === keyOf(source) || key === keyOf(target));
  const promoted = [page, ...neighbours.filter(comesAlong)].filter(isPrivate);
  const cut = action === 'delete_links' ? edges.filter(isCut) : [];
  return { page, neighbours, edges, partition, promoted, skipped, cut };
}

async function carryOut(call: Call, records: ContextRecords, plan: Plan): Promise<void> {
  const all = [plan.page, ...plan.neighbours];
  for (const planned of all) {
    const cutHere = plan.cut.filter(({ source }) => keyOf(source) === planned.key);
    const targets = all.filter(({ key }) => cutHere.some(({ target }) => keyOf(target) === key));
    const moves = plan.promoted.includes(planned);
    if (moves || targets.length > 0) {
      const [page] = await records.pages.byKeys([planned.key]);
      if (page?.version !== planned.version) {
        throw new PcpError('conflict', 'a memory changed during this call; try again');
      }
      const kept = withoutLinks(page.frontmatter, (link) =>
        targets.some((to) => leadsTo(to)(link)),
      );
      await changeFrontmatter(
        call,
        records,
        page,
        moves ? { ...kept, partition: plan.partition } : kept,
      );
    }
  }
}

export const promoteTool = defineTool({
  title: 'Share memory with the team',
  description:
    'Call this when the user asks to share a private memory with their team. Of the private ' +
    'memories linked with it, keep_private shares none, promote_all shares them too, and ' +
    'delete_links removes the links. Try dry_run first.',
  hints: REMOVES,
  operation: defineOperation({
    action: 'promote_to_org',
    input: z.object({
      node_id: nodeIdSchema,
      org_id: z.string().min(1).max(64).describe("The team's handle, or a shared bucket."),
      action: actionSchema.default('keep_private'),
      dry_run: z.boolean().default(false),
    }),
    output: z.object({
      node_id: z.string(),
      org_id: z.string(),
      action: actionSchema,
      status: z.enum(['promoted', 'dry_run']),
      dry_run: z.boolean(),
      nodes_promoted: z.array(z.string()),
      nodes_skipped: z.array(z.string()),
      edges_deleted: z.array(edgeSchema),
      edges_preserved: z.array(edgeSchema),
    }),
    admit: movePage.admit,
    categories: movePage.categories,
    async run(call, input, services: MemoryServices) {
      const plan = await planPromotion(call, services, input);
      const pages = [plan.page, ...plan.neighbours];
      for (const page of pages) {
        call.trail.page(page);
      }
      if (!input.dry_run) {
        await commitPages(call, services, (records) => carryOut(call, records, plan));
      }
      return {
        ...input,
        status: input.dry_run ? ('dry_run' as const) : ('promoted' as const),
        nodes_promoted: plan.promoted.map(refOf),
        nodes_skipped: plan.skipped.map(refOf),
        edges_deleted: edgesAmong(pages, plan.cut),
        edges_preserved: edgesAmong(
          pages,
          plan.edges.filter((edge) => !plan.cut.includes(edge)),
        ),
      };
    },
  }),
});
