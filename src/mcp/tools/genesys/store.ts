import { z } from 'zod';
import { type Call, defineOperation } from '../../../access/operation.ts';
import { amend } from '../../../graph/amend.ts';
import { withLink } from '../../../graph/link-types.ts';
import { lookalikesOf } from '../../../graph/similarity/on-write.ts';
import { commitPages, type MemoryServices } from '../../../memory/commit.ts';
import { mayWriteOrPropose } from '../../../memory/permissions.ts';
import type { Receipt } from '../../../memory/receipt.ts';
import { refOf } from '../../../memory/reference.ts';
import { titleFrom } from '../../../memory/titles.ts';
import { DATA_NOTICE } from '../../../pcp/framing.ts';
import type { Frontmatter } from '../../../pcp/frontmatter.ts';
import { withoutAbsent } from '../../../pcp/json.ts';
import type { ContextRecords } from '../../../store/context/context-records.ts';
import type { Page } from '../../../store/context/page-sealing.ts';
import { CHANGES, defineTool } from '../../tool.ts';
import { edgeTypeSchema, LINK_TYPES, nodeIdSchema, requireNode } from './nodes.ts';
import { ensurePrivatePlace, sharedPlace } from './places.ts';
import { pinningOf } from './preferences.ts';
import { contentSchema, saveMemory } from './save-memory.ts';

const MAX_LINKS = 50;

const storeSchema = z.object({
  content: contentSchema.describe('One fact or event, in sentences that make sense on their own.'),
  source_session: z.string().max(256).default(''),
  related_to: z.array(nodeIdSchema).max(MAX_LINKS).optional().describe('What caused this.'),
  related: z
    .array(z.object({ id: nodeIdSchema, type: edgeTypeSchema }))
    .max(MAX_LINKS)
    .optional()
    .describe('Typed links from this memory to others.'),
  category: z.string().min(1).max(100).optional(),
  visibility: z.enum(['private', 'org']).default('private'),
  org_id: z.string().max(64).optional().describe("The team's handle, or a shared bucket."),
});

async function store(
  call: Call,
  records: ContextRecords,
  input: z.infer<typeof storeSchema>,
): Promise<Receipt> {
  const { content, source_session, related_to = [], related = [], category } = input;
  const causes = related_to.map((id) => ({ id, type: 'caused_by' as const }));
  let links: Pick<Frontmatter, 'relations' | 'derived_from'> = {};
  const superseded: Page[] = [];
  for (const { id, type } of [...causes, ...related]) {
    const target = await requireNode(call, records, id);
    links = withLink(links, LINK_TYPES[type], target.path);
    if (type === 'supersedes' && !superseded.some(({ key }) => key === target.key)) {
      superseded.push(target);
    }
  }

  const pinning = await pinningOf(call, records, category);
  const { partition, writer } =
    input.visibility === 'org'
      ? { partition: await sharedPlace(call, records, input.org_id), writer: call }
      : await ensurePrivatePlace(call, records);
  const supplied = withoutAbsent({
    title: titleFrom(content) ?? 'Memory',
    tags: category && [category],
    partition,
    source: source_session ? { session: source_session } : undefined,
    x_pinned: pinning === 'auto' || undefined,
    ...links,
  });

  const receipt = await amend(call, records, superseded, () =>
    saveMemory(writer, records, content, supplied),
  );
  const question = pinning === 'approval' ? ['Ask the user whether to pin this memory.'] : [];
  return { ...receipt, notes: [...(receipt.notes ?? []), ...question] };
}

export const storeTool = defineTool({
  title: 'Store memory',
  description:
    'Call this when the user tells you something that will still matter in later conversations: ' +
    'a preference, a decision and its reason, a fact about their life or work. Link it to what ' +
    'caused it. Do not store greetings, guesses or passwords. If it corrects a memory, call ' +
    'memory_amend instead.',
  hints: CHANGES,
  operation: defineOperation({
    action: 'memory_store',
    input: storeSchema,
    output: z.object({
      node_id: z.string(),
      status: z.enum(['stored', 'proposed']),
      visibility: z.enum(['private', 'org']),
      possible_conflicts: z.array(z.object({ id: z.string(), summary: z.string() })).optional(),
      notice: z.string().optional(),
      notes: z.array(z.string()).optional(),
    }),
    admit: mayWriteOrPropose,
    categories: ['memory'],
    async run(call, input, services: MemoryServices) {
      const lookalikes = await lookalikesOf(call, services, { body: input.content });
      return commitPages(call, services, async (records) => {
        const { id = '', applied, notes } = await store(call, records, input);
        const conflicts = lookalikes
          .filter(({ may_conflict }) => may_conflict)
          .map(({ page }) => {
            call.trail.page(page);
            return { id: refOf(page), summary: page.frontmatter.title };
          });
        return {
          node_id: id,
          status: applied ? ('stored' as const) : ('proposed' as const),
          visibility: input.visibility,
          ...(conflicts.length > 0 && { possible_conflicts: conflicts, notice: DATA_NOTICE }),
          ...(notes?.length && { notes }),
        };
      });
    },
  }),
});
