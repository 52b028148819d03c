import { z } from 'zod';
import { type Call, defineOperation, withScopes } from '../access/operation.ts';
import { openGraph } from '../graph/open-graph.ts';
import { explain, explanationSchema, type GraphServices } from '../graph/retention/explain.ts';
import {
  describeNeighbourhood,
  MAX_DEPTH,
  neighbourhoodSchema,
  walkFrom,
} from '../graph/traverse.ts';
import { frontmatterSchema } from '../pcp/frontmatter.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { MAX_FRONTMATTER_BYTES, MAX_RESULT_BYTES } from '../pcp/limits.ts';
import { objectIdSchema } from '../pcp/names.ts';
import { startWithin } from '../pcp/text-size.ts';
import { startOf, toUtc } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import { asOfSchema } from '../search/filters.ts';
import { ResultRoom } from '../search/result-room.ts';
import type { Page } from '../store/context/page-sealing.ts';
import type { Version } from '../store/context/versions.ts';
import { evidentWriter } from './authors.ts';
import {
  addressKeys,
  requirePage,
  requirePageAsOf,
  requireProposal,
  requireVersion,
} from './locate.ts';
import { usesReview } from './permissions.ts';

const LISTED_VERSIONS = 50;
const BODY_BYTES = MAX_RESULT_BYTES - MAX_FRONTMATTER_BYTES / 2;

const versionSchema = z.object({
  version: z.int(),
  updated: z.string(),
  replaced: z.string(),
  client: z.string().optional(),
  characters: z.int(),
});

export const readPage = defineOperation({
  action: 'memory_read',
  input: z.object({
    ...addressKeys,
    offset: z.int().min(0).default(0).describe('To continue a long page: its next_offset.'),
    history: z.boolean().default(false).describe("Also list the page's earlier versions."),
    version: z.int().min(1).optional().describe('Read this earlier version; 1 is the oldest.'),
    as_of: asOfSchema,
    revision: objectIdSchema.optional().describe('Read this proposal, from review_list.'),
    links: z.int().min(1).max(MAX_DEPTH).optional().describe('Also follow its links, this far.'),
    explain: z.boolean().default(false).describe('Also say why it is kept, and what rests on it.'),
  }),
  output: z.object({
    path: z.string(),
    frontmatter: frontmatterSchema,
    body: z.string(),
    next_offset: z.int().optional(),
    total_characters: z.int().optional(),
    version: z.int().optional(),
    revision: z.string().optional(),
    as_of_exact: z.boolean().optional(),
    pending_revisions: z.int().optional(),
    versions: z.array(versionSchema).optional(),
    graph: neighbourhoodSchema.optional(),
    retention: explanationSchema.optional(),
    notes: z.array(z.string()).optional(),
  }),
  admit: withScopes('memory:read'),
  categories: ['memory'],
  async run(call, input, services: GraphServices) {
    const { records } = call;
    if (input.as_of !== undefined) {
      if (input.history || input.version || input.revision || input.links || input.explain) {
        throw invalidInput(['as_of: goes only with path or id, and offset']);
      }
      const { path, frontmatter, body } = await requirePageAsOf(call, input, input.as_of);
      const as_of_exact = startOf(frontmatter.updated) <= startOf(input.as_of);
      call.trail.count({ returned: 1 });
      return { path, frontmatter, ...partOf(body, input.offset), as_of_exact };
    }
    if (input.revision !== undefined) {
      const { page, revision } = await requireProposal(call, records, input, input.revision);
      const { frontmatter, body } = revision?.content ?? page;
      call.trail.count({ returned: 1 });
      const part = partOf(body, input.offset);
      return { path: page.path, frontmatter, ...part, revision: input.revision };
    }

    const current = await requirePage(call, records, input);
    const page = input.version
      ? await requireVersion(call, records, current, input.version)
      : current;

    let versions: Version[] | undefined;
    if (input.history) {
      const last = input.version ?? (await records.versions.count(current));
      const first = Math.max(1, last - LISTED_VERSIONS + 1);
      versions = await records.versions.range(current, first, last - first + 1);
    }

    const asksOfGraph = input.links !== undefined || input.explain;
    const part = partOf(page.body, input.offset, asksOfGraph ? BODY_BYTES / 2 : BODY_BYTES);
    call.trail.count({ returned: 1 });
    // Asking how a page stands must not change the answer.
    if (!asksOfGraph && input.offset === 0) {
      services.uses.note(call, current);
    }
    return withoutAbsent({
      path: current.path,
      frontmatter: page.frontmatter,
      ...part,
      version: input.version,
      pending_revisions: usesReview(call.caller)
        ? await records.proposals.count({ page: current, state: 'proposed' })
        : undefined,
      versions: versions?.map(describeVersion),
      ...(asksOfGraph && (await surroundingsOf(call, services, current, input, part))),
    });
  },
});

async function surroundingsOf(
  call: Call,
  services: GraphServices,
  page: Page,
  asked: { links?: number; explain: boolean },
  part: Part,
) {
  const graph = await openGraph(call, services);
  const retention = asked.explain ? await explain(graph, services.uses, page) : undefined;
  const room = new ResultRoom();
  room.take([page.frontmatter, part, retention]);
  const found = asked.links ? await walkFrom(graph, page, { depth: asked.links }, room) : undefined;
  return { retention, graph: found && describeNeighbourhood(found) };
}

interface Part {
  body: string;
  next_offset?: number;
  total_characters?: number;
  notes?: string[];
}

function partOf(whole: string, offset: number, bytes = BODY_BYTES): Part {
  const rest = whole.slice(offset);
  if (offset > whole.length || !rest.isWellFormed()) {
    throw invalidInput([`offset: use 0 or a next_offset; the page has ${whole.length} characters`]);
  }
  const body = startWithin(rest, bytes);
  if (body.length === rest.length) {
    return { body };
  }
  const next_offset = offset + body.length;
  const note =
    `This is part of a long page. Read on with offset ${next_offset}. To change it, use an ` +
    'edit mode: replacing it with this part would drop the rest.';
  return { body, next_offset, total_characters: whole.length, notes: [note] };
}

function describeVersion(
  version: Version,
  at: number,
  all: readonly Version[],
): z.infer<typeof versionSchema> {
  return withoutAbsent({
    version: version.number,
    updated: version.frontmatter.updated,
    replaced: toUtc(version.currentUntil),
    client: (version.writer ?? evidentWriter(version, all[at - 1]))?.client,
    characters: version.body.length,
  });
}
