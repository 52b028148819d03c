import type { ImportItem, ImportOutcome, ImportReport } from '../../pcp/import-report.ts';
import { withoutAbsent } from '../../pcp/json.ts';

/** For each outcome, so that a flood of pages cannot push a fault out of the report. */
const MAX_ITEMS = 1000;

const WRITES: readonly ImportOutcome[] = ['created', 'revised', 'renamed', 'replaced'];

/** Counts every page, and lists the first ones. */
export class Tally {
  readonly counts: ImportReport['counts'] = {};
  readonly items: ImportItem[] = [];
  total = 0;
  written = 0;

  add({ source, outcome, path, message }: ImportItem): void {
    const count = (this.counts[outcome] ?? 0) + 1;
    this.counts[outcome] = count;
    this.total += 1;
    this.written += WRITES.includes(outcome) ? 1 : 0;
    if (count <= MAX_ITEMS) {
      const item = { source: source.slice(-512), outcome, path, message: message?.slice(0, 1000) };
      this.items.push(withoutAbsent(item));
    }
  }
}
