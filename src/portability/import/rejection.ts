import { Cancelled } from '../../access/progress.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { ImportReport } from '../../pcp/import-report.ts';

/** The same failure, with the report that PCP §8.7.1 wants where a check ended the import. */
export function rejection(mode: ImportReport['mode'], error: unknown, isDryRun = false): unknown {
  if (!(error instanceof PcpError) || error instanceof Cancelled || error.code === 'internal') {
    return error;
  }
  const { code, message, details } = error;
  const rejected_reason = message.slice(0, 1000);
  const report = { mode, status: 'rejected', dry_run: isDryRun, rejected_reason, counts: {} };
  return new PcpError(code, message, { ...details, report });
}
