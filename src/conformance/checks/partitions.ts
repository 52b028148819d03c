import type { Caller } from '../client/caller.ts';
import { mentions } from '../client/outcome.ts';
import { nonsense, type Page } from '../client/scratch.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';
import { entriesFor, has } from './audit.ts';
import { placesShowing } from './retrieval.ts';
import { frontmatterOf } from './writing.ts';

/** The names of the partitions in which the server says that a caller has this right. */
async function partitionsWith(caller: Caller, right: string): Promise<string[]> {
  const { partitions } = await caller.get('partition_list');
  return partitions
    .filter(({ access, review_required }) =>
      access.some((held) => held === right && !(right === 'write' && review_required)),
    )
    .map(({ name }) => name);
}

/** A page in a partition that the member has no right to read. */
export async function closedPage(run: Run): Promise<Page & { partition: string }> {
  const open = await partitionsWith(run.as('member'), 'read');
  const partition = needed(
    (await partitionsWith(run.main, 'write')).find((name) => !open.includes(name)),
    'needs a partition that --token can write and --member-token cannot read',
  );
  return { ...(await run.scratch.putFindable(run.scratch.draft({ partition }))), partition };
}

async function sharedPartition(run: Run, caller: Caller): Promise<string> {
  const ours = await partitionsWith(run.main, 'write');
  const shared = (await partitionsWith(caller, 'write')).find((name) => ours.includes(name));
  return needed(shared, 'needs a partition in which all the tokens can write');
}

export const PARTITION_CHECKS = [
  check(['MEM-13', 'SCOPE-04'], async (run) => {
    const page = await closedPage(run);
    const member = run.as('member');
    const places = await placesShowing(member, page);
    const read = await member.call('memory_read', { path: page.path });
    const isShut = !places && !mentions(read, page.secret);
    const got = places || 'memory_read';
    run.expect(['MEM-13', 'SCOPE-04'], 'a page in a closed partition is hidden', isShut, got);
    run.expect('TOOL-10', 'a closed page gives not_found', read.code === 'not_found', read.summary);

    const { partitions } = await member.get('partition_list');
    const listed = partitions.find(({ name }) => name === page.partition);
    run.expect('MEM-13', 'a partition without rights is not listed', listed?.access.length !== 0);
    if (!listed) {
      await expectLikeUnknown(run, page.partition);
    }
  }),

  check(['MEM-12'], async (run) => {
    const { partition } = await closedPage(run);
    const member = run.as('member');
    const { scratch } = run;
    const home = await sharedPartition(run, member);
    const { path } = await scratch.put(scratch.draft({ partition: home }), member);
    await scratch.attempt({ ...scratch.draft({ partition }), path }, member);
    const { partition: now = 'default' } = await frontmatterOf(run, { path });
    run.expect('MEM-12', 'a page cannot be moved into a closed partition', now === home);

    const writable = await partitionsWith(member, 'write');
    const readable = await partitionsWith(member, 'read');
    const ours = await partitionsWith(run.main, 'write');
    const from = ours.find((name) => readable.includes(name) && !writable.includes(name));
    const page = await scratch.put(scratch.draft({ partition: from ?? partition }));
    await scratch.attempt({ ...scratch.draft({ partition: home }), path: page.path }, member);
    const { partition: later = 'default' } = await frontmatterOf(run, page);
    run.expect('MEM-12', 'nor out of one without write', later !== home);
  }),

  // A member reads a page that is hidden from them, and then their own entry about that.
  check(['AUD-06'], async (run) => {
    const member = run.as('member');
    const { scratch } = run;
    const hasPartitions = run.target.context.features.includes('partitions');
    const closed = hasPartitions ? await closedPage(run) : undefined;
    const sensitive = await scratch.putFindable(scratch.draft({ sensitivity: 'sensitive' }));
    const pages = closed ? [closed, sensitive] : [sensitive];
    const act = async () => {
      for (const { path } of pages) {
        await member.call('memory_read', { path });
      }
    };
    const entries = await entriesFor(run, act, has('memory_read'), member);
    needed(has('memory_read')(entries), "the member's log has no entry to look into");
    const shown = entries.flatMap((entry) => [
      entry.categories,
      entry.partitions,
      entry.object_ids,
    ]);
    const hidden = ['memory.sensitive', closed?.partition, ...pages.map(({ id }) => id)];
    const tells = shown.flat().some((value) => value && hidden.includes(String(value)));
    run.expect('AUD-06', "a member's log tells nothing of a hidden page", !tells);
  }),

  check(['MEM-06'], async (run) => {
    if (run.target.context.features.includes('partitions')) {
      const { scratch } = run;
      const partition = needed(
        (await partitionsWith(run.main, 'write')).find((name) => name !== 'default'),
        'needs a second partition that --token can write',
      );
      const { path } = await scratch.put(scratch.draft({ partition }));
      await scratch.put({ ...scratch.draft(), path });
      const isKept = (await frontmatterOf(run, { path })).partition === partition;
      run.expect('MEM-06', 'an edit keeps the partition', isKept);
    }
  }),
];

/** If a closed partition were answered otherwise than a made-up one, names could be guessed. */
async function expectLikeUnknown(run: Run, partition: string): Promise<void> {
  const member = run.as('member');
  const { scratch } = run;
  const tryOut = async (name: string) => {
    const list = await member.call('memory_list', { partition: name });
    const write = await scratch.attempt(scratch.draft({ partition: name }), member);
    return { write, summary: `${list.summary} and ${write.summary}` };
  };
  const [closed, unknown] = [await tryOut(partition), await tryOut(nonsense())];
  const got = `${closed.summary}, against ${unknown.summary}`;
  const isAlike = closed.summary === unknown.summary;
  run.expect('MEM-13', 'a closed partition answers like a missing one', isAlike, got);
  run.expect('SCOPE-04', 'a scope alone does not allow a write there', !closed.write.succeeded);
}
