import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';
import { Cancelled } from '../../access/progress.ts';
import { SECOND } from '../../pcp/time.ts';
import type { SyncReport } from '../../portability/sync/report.ts';
import { bucketName } from '../buckets/views.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { bucketOption, type JsonOption, jsonOption } from '../options.ts';
import { oneLine, print, printJson, say, table } from '../output.ts';
import { progressLine } from '../progress-line.ts';
import { type Session, withSession } from '../session.ts';
import { stopRequested } from '../signals.ts';

interface Options extends JsonOption {
  bucket?: string;
  sensitive?: boolean;
  watch?: boolean;
  dryRun?: boolean;
  afresh?: boolean;
}

interface Job {
  session: Session;
  folder: string;
  options: Options;
  signal: AbortSignal;
}

export function addSyncCommand(program: Command): void {
  program
    .command('sync <folder>')
    .description('keep a bucket and a folder of Markdown files, which are not encrypted, in step')
    .addOption(bucketOption("the bucket (default: the folder's own, or default)"))
    .option('--sensitive', 'include sensitive pages; without it they leave the folder')
    .option('--watch', 'go on until stopped')
    .option('--dry-run', 'report what would happen, and change nothing')
    .option('--afresh', 'start again in a folder that was synced before and has lost its state')
    .addOption(jsonOption())
    .action(async (folder: string, options: Options, command: Command) => {
      if (folder === '' || (options.watch && options.dryRun)) {
        throw new UsageError('give a folder, and only one of --watch and --dry-run.');
      }
      const stop = new AbortController();
      await withSession(command, async (session) => {
        // Asks for any passphrase while Ctrl+C still ends the process.
        await session.caller();
        void stopRequested().then(() => stop.abort());
        const job = { session, folder: resolve(folder), options, signal: stop.signal };
        const report = await syncAndAsk(job, command);
        if (options.watch) {
          await watch(job, report);
        }
      }).catch((error: unknown) => {
        throw error instanceof Cancelled
          ? new UsageError('stopped. Nothing is lost; run the same command to go on.')
          : error;
      });
    });
}

async function syncOnce({ session, folder, options, signal }: Job, more = {}): Promise<SyncReport> {
  const { syncFolder } = await import('../../portability/sync/sync-folder.ts');
  const { sensitive, dryRun } = options;
  const bucket = await bucketName(session, options.bucket);
  const input = { folder, bucket, sensitive, dry_run: dryRun, ...more };
  return session.run(syncFolder, input, { signal, progress: progressLine() });
}

async function syncAndAsk(job: Job, command: Command): Promise<SyncReport> {
  const { folder, options } = job;
  let report = await syncOnce(job, { afresh: options.afresh });
  say(`The files in ${folder} are not encrypted: whoever can read that folder can read them.`);
  try {
    if (report.held.length > 0 && !options.dryRun) {
      await confirm(command, describeHeld(report));
      const rest = await syncOnce(job, { confirmed: report.held.map(({ file }) => file) });
      report = { ...rest, changes: [...report.changes, ...rest.changes] };
    }
  } finally {
    await printReport(report, options);
  }
  if (report.changes.length + report.held.length === 0) {
    say('Nothing to change.');
  } else if (options.dryRun) {
    say('This was a dry run: nothing was changed.');
  }
  return report;
}

/** Nobody is there to confirm a deletion, and `--yes` was for those found at the start. */
async function watch(job: Job, first: SyncReport): Promise<void> {
  const { session, folder, options, signal } = job;
  const { lockFolder } = await import('../../portability/sync/folder/lock.ts');
  const { keepInStep, outlineOf } = await import('../../portability/sync/watch.ts');
  const selection = { partition: first.bucket, sensitive: options.sensitive ?? false };
  const lock = lockFolder(folder);
  let last = first;

  async function look(): Promise<string> {
    const caller = await session.caller();
    return session.host.runner.glance(caller, (call) => outlineOf(call, folder, selection));
  }

  async function sync(): Promise<void> {
    const report = await syncOnce(job, { lock });
    const held = isDeepStrictEqual(report.held, last.held) ? [] : report.held;
    const skipped = isDeepStrictEqual(report.skipped, last.skipped) ? [] : report.skipped;
    const isNews =
      report.changes.length > 0 || !isDeepStrictEqual(report, { ...last, changes: [] });
    last = report;
    if (isNews) {
      await printReport(options.json ? report : { ...report, held, skipped }, options);
    }
    if (held.length > 0) {
      say(`${describeHeld(report)} To confirm that, stop the watch and sync again.`);
    }
  }

  say('Watching for changes. Ctrl+C stops.');
  await keepInStep({ look, sync, signal, intervalMs: SECOND }).finally(lock.release);
}

function describeHeld({ held }: SyncReport): string {
  const count = (change: string) => held.filter((item) => item.change === change).length;
  const parts = [
    [count('page_deleted'), 'page(s) whose files are missing'],
    [count('file_deleted'), 'file(s) whose pages are gone'],
    [count('file_erased'), 'file(s) with the text of an erased page'],
  ].filter(([number]) => number !== 0);
  return `This would delete ${parts.map((part) => part.join(' ')).join(' and ')}.`;
}

async function printReport(report: SyncReport, { json, watch }: Options): Promise<void> {
  if (json) {
    return watch ? print(JSON.stringify(report)) : printJson(report);
  }
  const rows = [
    ...report.changes.map(({ change, file }) => [change.replace('_', ' '), file]),
    ...report.held.map(({ file }) => ['deletion held', file]),
  ];
  if (rows.length > 0) {
    await print(table(rows));
  }
  for (const { file, reason } of report.skipped) {
    say(oneLine(`Skipped ${file}: ${reason}.`));
  }
}
