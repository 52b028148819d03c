import { existsSync } from 'node:fs';
import { z } from 'zod';
import { hasRight } from '../../access/caller.ts';
import { type Call, defineOperation, inPerson } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { PcpError } from '../../pcp/errors.ts';
import { DEFAULT_PARTITION, partitionSchema } from '../../pcp/names.ts';
import { applySteps } from './apply.ts';
import { readBucket, type Selection } from './bucket.ts';
import { markMassDeletions } from './deletions.ts';
import { findErased } from './erased.ts';
import { recoverFiles } from './folder/files.ts';
import { nestedFoldersOf } from './folder/listing.ts';
import { type FolderLock, lockFolder } from './folder/lock.ts';
import { FileNames } from './folder/names.ts';
import { checkNeverSynced, rememberFolder } from './known-folders.ts';
import { pairUp } from './pairs.ts';
import { planStep, type Step } from './plan.ts';
import { itemsOf, nameOf, type SyncReport, syncReportSchema } from './report.ts';
import { type Scan, scanFolder } from './scan.ts';
import { type Entry, readState, type State, writeState } from './state.ts';

const inputSchema = z.object({
  folder: z.string().min(1),
  /** By default, the one that the folder was synced with before. */
  bucket: partitionSchema.optional(),
  sensitive: z.boolean().default(false),
  dry_run: z.boolean().default(false),
  /** Take a folder that has lost its state for a new one. */
  afresh: z.boolean().default(false),
  /** Files from an earlier report's `held`. */
  confirmed: z.array(z.string()).default([]),
  /** A file that changed more recently than this may be half saved. */
  quiet_ms: z.int().min(0).default(500),
  /** From a watch, which keeps the folder between its syncs. */
  lock: z.custom<FolderLock>().optional(),
});

type Input = z.infer<typeof inputSchema>;

/** Brings a bucket and a folder on this machine into step. */
export const syncFolder = defineOperation({
  action: 'sync.run',
  input: inputSchema,
  output: syncReportSchema,
  admit: inPerson,
  categories: ['memory'],
  async run(call, input, { search }: MemoryServices) {
    if (input.lock && !input.lock.isHeld()) {
      throw new PcpError('conflict', 'the folder was removed or unmounted; nothing was deleted');
    }
    if (input.dry_run) {
      return sync(call, input);
    }
    // Before the lock, so that a refusal leaves nothing behind.
    await stateFor(call, input);
    const lock = input.lock ? undefined : lockFolder(input.folder);
    try {
      recoverFiles(input.folder);
      const report = await sync(call, input);
      if (report.changes.length > 0) {
        search.pagesChanged(call.caller.context);
      }
      return report;
    } finally {
      lock?.release();
    }
  },
});

async function stateFor(call: Call, { folder, bucket: asked, afresh }: Input): Promise<State> {
  const { caller } = call;
  const known = readState(folder);
  const bucket = asked ?? known?.bucket ?? DEFAULT_PARTITION;
  const advice = 'give each bucket a folder of its own';
  if (known && known.context !== caller.context.id) {
    const cure = 'check --context, or if you have moved here, delete its .holdall and add --afresh';
    throw new PcpError('conflict', `that folder is synced with another context; ${cure}`);
  }
  if (known && known.bucket !== bucket) {
    throw new PcpError(
      'conflict',
      `that folder is synced with the bucket ${known.bucket}; ${advice}`,
    );
  }
  if (!hasRight(caller, bucket, 'read') || !hasRight(caller, bucket, 'write')) {
    throw new PcpError(
      'forbidden',
      `you may change no bucket named ${bucket}; sync never creates one`,
    );
  }
  if (!known && !afresh) {
    await checkNeverSynced(call, folder);
  }
  return known ?? { format: 1, context: caller.context.id, bucket, entries: [] };
}

async function sync(call: Call, input: Input): Promise<SyncReport> {
  const { folder: root, dry_run } = input;
  const state = await stateFor(call, input);
  const selection = { partition: state.bucket, sensitive: input.sensitive };
  call.trail.partition(state.bucket);

  const scan: Scan =
    dry_run && !existsSync(root)
      ? { files: [], names: [], passedOver: new Map() }
      : await scanFolder(root, state.entries, input.quiet_ms);
  const { settled, steps } = await plan(call, root, selection, state.entries, scan);
  const confirmed = new Set(input.confirmed);
  const isHeld = (step: Step) => step.needsConfirmation && !confirmed.has(nameOf(step));
  const due = steps.filter((step) => !step.problem && !isHeld(step));

  if (!dry_run) {
    const entries = new Map([...state.entries, ...settled].map((entry) => [entry.ref, entry]));
    const save = () => writeState(root, { ...state, entries: [...entries.values()] });
    if (due.length > 0) {
      await call.announce('sync.start');
    }
    // Ties a new folder to its bucket before it is given any page.
    save();
    await rememberFolder(call, root);
    const names = new FileNames(scan.names, nestedFoldersOf(scan));
    await applySteps({ call, root, selection, names, entries }, due).finally(save);
  }

  const done = due.filter(({ problem }) => !problem);
  const count = (test: (step: Step) => unknown) => (dry_run ? 0 : done.filter(test).length);
  call.trail.count({
    returned: count(({ toFile }) => toFile === 'write'),
    written: count(({ toPage, keepsCopy }) => keepsCopy || (toPage && toPage !== 'delete')),
    deleted: count(({ toPage }) => toPage === 'delete'),
  });
  const problems = steps.flatMap((step) =>
    step.problem ? { file: nameOf(step), reason: step.problem } : [],
  );
  return {
    bucket: state.bucket,
    dry_run,
    changes: done.flatMap(itemsOf),
    held: steps.filter(isHeld).flatMap(itemsOf),
    skipped: [...[...scan.passedOver].map(([file, reason]) => ({ file, reason })), ...problems],
  };
}

async function plan(
  call: Call,
  root: string,
  selection: Selection,
  entries: readonly Entry[],
  scan: Scan,
) {
  const { records } = call;
  const times = new Map(entries.map(({ ref, updated }) => [ref, Date.parse(updated)]));
  const bucket = await readBucket(records, selection, times);
  const { settled, pairs } = await pairUp(records, selection, entries, scan, bucket);
  const erased = await findErased(records, pairs);

  const steps: Step[] = [];
  for (const pair of pairs) {
    steps.push(await planStep(call, root, selection, pair, erased.get(pair)));
    if (pair.found) {
      call.trail.page(pair.found.page);
    }
  }
  markMassDeletions(steps, entries.length);
  return { settled, steps };
}
