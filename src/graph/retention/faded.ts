import { z } from 'zod';
import { hasUserKeys } from '../../access/custody.ts';
import { type Call, defineOperation, inPerson } from '../../access/operation.ts';
import { checkMayWriteIn } from '../../memory/permissions.ts';
import { PcpError } from '../../pcp/errors.ts';
import { partitionSchema } from '../../pcp/names.ts';
import { partitionsOf, requireManaged } from '../../people/buckets/views.ts';
import { factOf, type PageRef } from '../../search/index/segment.ts';
import { newestFirst } from '../../search/ranking/top.ts';
import { archive } from '../change-frontmatter.ts';
import { countByPage, keyOf } from '../edges.ts';
import { describeNode, nodeSchema, openGraph } from '../open-graph.ts';
import { type GraphServices, standingsOf } from './explain.ts';
import { retentionSchema, scoreOf, signsOf, stateOf } from './score.ts';

const PAGES_PER_STEP = 25;

/** Those that have faded furthest come first. */
export async function findFaded(
  call: Call,
  services: GraphServices,
  partition: string | undefined,
): Promise<PageRef[]> {
  const whole = await openGraph(call, services);
  const part = await openGraph(call, services, { partitions: partition ? [partition] : [] });
  const uses = await services.uses.read(call);
  const idle = part
    .look()
    .nodes()
    .map((node) => ({ node, signs: signsOf(node, uses.get(keyOf(node)), 0, call.now) }))
    .filter(({ signs }) => stateOf(signs) === 'faded');
  const linked = countByPage(idle.length > 0 ? whole.look().allEdges() : []);
  return idle
    .filter(({ node }) => !linked.has(keyOf(node)))
    .map(({ node, signs }) => ({ node, score: scoreOf(signs) }))
    .sort((a, b) => a.score - b.score || newestFirst(b.node, a.node))
    .map(({ node }) => node);
}

export const listFaded = defineOperation({
  action: 'memory.list_faded',
  input: z.object({
    partition: partitionSchema.optional(),
    limit: z.int().min(1).max(500).default(50),
    offset: z.int().min(0).default(0),
  }),
  output: z.object({
    pages: z.array(nodeSchema.extend({ retention: retentionSchema })),
    total: z.int(),
    /** The buckets whose faded pages are archived by themselves. */
    auto_archive: z.array(z.string()),
  }),
  admit: inPerson,
  categories: ['memory'],
  async run(call, { partition, limit, offset }, services: GraphServices) {
    const faded = await findFaded(call, services, partition);
    const graph = await openGraph(call, services);
    const pages = await graph.read(faded.slice(offset, offset + limit));
    const standings = await standingsOf(graph, services.uses, pages);
    const optedIn = (await partitionsOf(call)).filter(({ archivesFor }) => archivesFor);
    call.trail.returned(pages);
    return {
      pages: standings.map(({ page, retention }) => ({ ...describeNode(page), retention })),
      total: faded.length,
      auto_archive: hasUserKeys(call.caller.context) ? [] : optedIn.map(({ name }) => name),
    };
  },
});

export const archiveFaded = defineOperation({
  action: 'memory.archive_faded',
  input: z.object({ partition: partitionSchema }),
  output: z.object({ archived: z.int() }),
  admit: inPerson,
  categories: ['memory'],
  async run(call, { partition }, services: GraphServices) {
    checkMayWriteIn(call.caller, partition);
    call.trail.partition(partition);
    const faded = await findFaded(call, services, partition);
    if (faded.length > PAGES_PER_STEP) {
      await call.announce('memory.archive_faded');
    }
    let archived = 0;
    do {
      const some = faded.splice(0, PAGES_PER_STEP);
      const versions = new Map(some.map((node) => [keyOf(node), factOf(node, 'version')]));
      await call[faded.length > 0 ? 'step' : 'commit'](async (records) => {
        for (const page of await records.pages.byKeys([...versions.keys()])) {
          // One that has changed since has not faded.
          if (page.version === versions.get(page.key)) {
            await archive(call, records, page);
            archived++;
          }
        }
        call.trail.count({ written: archived });
      });
    } while (faded.length > 0);
    services.search.pagesChanged(call.caller.context);
    return { archived };
  },
});

/** The hourly sweep then archives what has faded in this person's view, under their rights. */
export const setAutoArchive = defineOperation({
  action: 'partition.auto_archive',
  input: z.object({ name: partitionSchema, enabled: z.boolean() }),
  output: z.object({}),
  admit: inPerson,
  categories: ['partition'],
  run(call, { name, enabled }) {
    if (enabled && hasUserKeys(call.caller.context)) {
      const advice = 'archive the faded pages yourself now and then';
      throw new PcpError('unsupported', `the host cannot read this context by itself; ${advice}`);
    }
    return call.commit(async (records) => {
      const partition = await requireManaged(call, records, name);
      if (enabled) {
        checkMayWriteIn(call.caller, name);
      }
      const archivesFor = enabled ? call.caller.principal : undefined;
      await records.partitions.save({ ...partition, archivesFor });
      return {};
    });
  },
});
