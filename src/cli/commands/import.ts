import { type Command, InvalidArgumentError, Option } from 'commander';
import { Cancelled, type Oversight } from '../../access/progress.ts';
import type { Contents } from '../../portability/import/detect.ts';
import { importPages } from '../../portability/import/import-pages.ts';
import { describeTarget, warningsFor } from '../../portability/import/notices.ts';
import { CONFLICT_MODES, type ImportOptions } from '../../portability/import/terms.ts';
import { updateProfile } from '../../profile/update-profile.ts';
import { commandFor } from '../advice.ts';
import { addKeyOptions, type KeyOptions, readArchiveKeys } from '../archive-keys.ts';
import { bucketName } from '../buckets/views.ts';
import { explain, UsageError } from '../failure.ts';
import { printRejection, printReport, warn } from '../import-report.ts';
import { commaList, type JsonOption, jsonOption } from '../options.ts';
import { oneLine, say } from '../output.ts';
import { progressLine } from '../progress-line.ts';
import { type Session, withSession } from '../session.ts';
import { stopRequested } from '../signals.ts';
import { adviseEmbedding } from './embed.ts';

interface Options extends JsonOption, KeyOptions {
  bucket?: string;
  dryRun?: boolean;
  onConflict?: ImportOptions['on_conflict'];
  approve?: boolean;
  partitionMap?: Record<string, string>;
  principalMap?: Record<string, string>;
  profile?: boolean;
}

export function addImportCommand(program: Command): void {
  addKeyOptions(program.command('import <path>'))
    .description("add pages from an archive, another tool's export, notes or documents")
    .option('--bucket <name>', 'where the pages go (default: default)')
    .option('--dry-run', 'report what would happen, and write nothing')
    .addOption(
      new Option('--on-conflict <mode>', 'for a path that is taken').choices(CONFLICT_MODES),
    )
    .option('--approve', 'approve every page, instead of leaving it for review')
    .option('--partition-map <pairs>', "the source's buckets to ours: work=team,home=me", pairs)
    .option('--principal-map <pairs>', 'its authors to ours: human:a=human:b', pairs)
    .option('--profile', "also merge an archive's profile into this one")
    .addOption(jsonOption())
    .action(async (path: string, options: Options, command: Command) => {
      const stop = new AbortController();
      void stopRequested().then(() => stop.abort());
      const oversight = { signal: stop.signal, progress: progressLine() };
      await withSession(command, (session) =>
        importFrom(session, { path, options, command, oversight }),
      ).catch((error: unknown) => {
        throw error instanceof Cancelled
          ? new UsageError('stopped. What was imported stays; run the same command to go on.')
          : error;
      });
    });
}

interface Request {
  path: string;
  options: Options;
  command: Command;
  oversight: Oversight;
}

async function importFrom(session: Session, request: Request): Promise<void> {
  const { path, options, command, oversight } = request;
  const { openImport } = await import('../../portability/import/open-import.ts');
  const reject = (error: unknown) => printRejection('import', error, options);
  const contents = await openImport(path, await readArchiveKeys(options), oversight).catch(reject);
  try {
    say(describeTarget(session.context));
    contents.notes.forEach(say);
    const input = {
      contents: () => contents,
      dry_run: options.dryRun,
      on_conflict: options.onConflict,
      partition: await bucketName(session, options.bucket),
      partition_map: options.partitionMap,
      principal_map: options.principalMap,
      approve_all: options.approve,
    };
    await warn(command, warningsFor(session.context, contents.archive, input), options);

    const report = await session.run(importPages, input, oversight).catch(reject);
    await printReport(report, options);
    if (options.profile) {
      await mergeProfiles(session, contents, options);
    }
    const mergedProfile = options.profile && contents.archive?.profiles.length;
    if (report.rejected_reason && !mergedProfile) {
      throw new UsageError(`${oneLine(report.rejected_reason)}.`);
    }
    const hasProposals = ['created', 'renamed', 'revised'].some((name) => name in report.counts);
    if (hasProposals && !options.dryRun) {
      adviseEmbedding(session);
    }
    if (hasProposals && session.context.features.includes('review') && !options.approve) {
      const review = commandFor(session, 'review');
      say(`New pages wait for review, so no assistant sees them yet: see "${review}".`);
      say(`To approve them all: ${commandFor(session, 'review approve --client cli')}`);
    }
  } finally {
    await contents.close();
  }
}

/** Each document is a merge patch, checked and audited as any change to the profile is. */
async function mergeProfiles(session: Session, contents: Contents, options: Options) {
  const profiles = contents.archive?.profiles ?? [];
  if (profiles.length === 0) {
    say('It holds no profile.');
  }
  for (const { namespace, read } of profiles) {
    try {
      const patch = await read();
      if (!options.dryRun) {
        await session.run(updateProfile, { namespace, patch });
      }
      say(`Profile ${namespace}: ${options.dryRun ? 'would be merged' : 'merged'}.`);
    } catch (error) {
      say(`Profile ${namespace} was not merged: ${explain(error)}`);
    }
  }
}

function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const entries = commaList(text).map((pair) => pair.split('=').map((side) => side.trim()));
  if (entries.some((entry) => entry.length !== 2 || entry.includes(''))) {
    throw new InvalidArgumentError('Give FROM=TO, or several with commas between them.');
  }
  return { ...earlier, ...Object.fromEntries(entries) };
}
