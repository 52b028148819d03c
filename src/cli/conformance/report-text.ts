import { type Report, type Result, STATUSES, type Status } from '../../conformance/report.ts';
import { oneLine, type Row, table } from '../output.ts';

const LABELS: Record<Status, string> = {
  pass: 'pass',
  fail: 'FAIL',
  warn: 'warn',
  not_checked: 'not checked',
  not_applicable: 'not applicable',
};

function rowOf({ id, status, title, reason }: Result): Row {
  const isFault = status === 'fail' || status === 'warn';
  return [id, LABELS[status], reason && !isFault ? `${title} (${reason})` : title];
}

/** Every requirement in PCP's order, and then the faults, where a terminal leaves them in view. */
export function reportText({ endpoint, profile, results, counts, left_behind }: Report): string {
  const faults = results
    .filter(({ status }) => status === 'fail' || status === 'warn')
    .map(({ id, status, section, reason }) => `${LABELS[status]} ${id} (§${section}): ${reason}`);
  const leftovers = left_behind.map((thing) => `Left behind: ${thing}`);
  const totals = STATUSES.map((status) => `${counts[status]} ${LABELS[status].toLowerCase()}`);
  const summary = `${endpoint}, ${profile} profile: ${totals.join(', ')}`;
  const paragraphs = [faults, leftovers, [summary]].map((lines) => lines.map(oneLine).join('\n'));
  return [table(results.map(rowOf)), ...paragraphs.filter(Boolean)].join('\n\n');
}
