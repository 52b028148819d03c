import type { Command } from 'commander';
import { PcpError } from '../pcp/errors.ts';
import type { ImportReport } from '../pcp/import-report.ts';
import { rejection } from '../portability/import/rejection.ts';
import { confirm } from './confirm.ts';
import type { JsonOption } from './options.ts';
import { oneLine, print, printJson, say } from './output.ts';

const MAX_REMARKS = 20;

interface Options extends JsonOption {
  dryRun?: boolean;
}

/** A script cannot be asked, so it is only told. */
export async function warn(
  command: Command,
  warnings: string[],
  { dryRun }: Options,
): Promise<void> {
  for (const warning of warnings) {
    say(`Warning: ${warning}`);
  }
  if (warnings.length > 0 && !dryRun && process.stdin.isTTY) {
    await confirm(command, 'Nothing is written yet.');
  }
}

export async function printRejection(
  mode: ImportReport['mode'],
  error: unknown,
  { json, dryRun }: Options,
): Promise<never> {
  const rejected = rejection(mode, error, dryRun);
  if (json && rejected instanceof PcpError && rejected.details.report) {
    await printJson(rejected.details.report);
  }
  throw error;
}

export async function printReport(report: ImportReport, { json }: Options): Promise<void> {
  if (json) {
    return printJson(report);
  }
  const remarks = (report.items ?? []).filter(({ message }) => message);
  for (const { source, outcome, message = '' } of remarks.slice(0, MAX_REMARKS)) {
    const remark = message.startsWith(`"${source}"`) ? message : `${source}: ${message}`;
    say(oneLine(`${remark} (${inWords(outcome)}).`));
  }
  if (remarks.length > MAX_REMARKS) {
    say('--json lists more of these.');
  }
  if (report.counts.skipped_conflict) {
    say('To bring in pages whose paths are taken, add --on-conflict replace or rename.');
  }
  const counts = Object.entries(report.counts).map(([name, count]) => `${count} ${inWords(name)}`);
  await print(`${report.dry_run ? 'Dry run: ' : ''}${counts.join(', ') || 'No pages'}.`);
}

function inWords(outcome: string): string {
  return outcome.replace('skipped_', 'skipped: ').replaceAll('_', ' ');
}
