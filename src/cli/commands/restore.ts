import type { Command } from 'commander';
import { Cancelled, type Oversight } from '../../access/progress.ts';
import { inContext } from '../advice.ts';
import { addKeyOptions, type KeyOptions, readArchiveKeys } from '../archive-keys.ts';
import { UsageError } from '../failure.ts';
import { printRejection, printReport, warn } from '../import-report.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { say } from '../output.ts';
import { progressLine } from '../progress-line.ts';
import { withSession } from '../session.ts';
import { stopRequested } from '../signals.ts';
import { adviseEmbedding } from './embed.ts';

interface Options extends KeyOptions, JsonOption {
  dryRun?: boolean;
  as?: string;
}

export function addRestoreCommand(program: Command): void {
  addKeyOptions(program.command('restore <file>'))
    .description('make an empty context the one that a full archive holds')
    .option('--dry-run', 'report what would happen, and restore nothing')
    .option('--as <id>', "which of an organization's admins you are")
    .addOption(jsonOption())
    .action(async (file: string, options: Options, command: Command) => {
      const stop = new AbortController();
      void stopRequested().then(() => stop.abort());
      const oversight = { signal: stop.signal, progress: progressLine() };
      await restore(file, options, command, oversight).catch((error: unknown) => {
        if (error instanceof Cancelled) {
          throw new UsageError('stopped. Nothing was restored.');
        }
        return printRejection('restore', error, options);
      });
    });
}

async function restore(
  file: string,
  options: Options,
  command: Command,
  oversight: Oversight,
): Promise<void> {
  const { openSource } = await import('../../portability/source/open-source.ts');
  const { openArchive } = await import('../../portability/archive/open-archive.ts');
  const { planRestore } = await import('../../portability/restore/plan.ts');
  const { nextSteps, warningsAbout } = await import('../../portability/restore/notices.ts');
  const { restoreFrom } = await import('../../portability/restore/restore.ts');
  const { describeTarget } = await import('../../portability/import/notices.ts');

  const keys = await readArchiveKeys(options);
  const source = await openSource(file, keys);
  try {
    const plan = await planRestore(await openArchive(source, keys, oversight), options.as);
    await withSession(command, async (session) => {
      const { context, run } = session;
      say(describeTarget(context));
      plan.archive.notes.forEach(say);
      await warn(command, warningsAbout(plan, context), options);
      const report = await run(restoreFrom(plan), { dry_run: options.dryRun }, oversight);
      await printReport(report, options);
      if (!options.dryRun) {
        for (const step of nextSteps(plan)) {
          say(inContext(session, step));
        }
        adviseEmbedding(session);
      }
    });
  } finally {
    await source.close();
  }
}
