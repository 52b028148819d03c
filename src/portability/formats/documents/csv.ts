import { parse } from 'csv-parse/sync';
import { decodeText } from '../../import/text.ts';
import { Unreadable } from '../../import/unreadable.ts';

/** A tie goes to the earlier, since a comma may be a decimal mark. */
const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLED_ROWS = 100;
const EXCEL_HINT = /^"?sep=(.)"?\n/i;

/** A line for each row, with each value after its column's name, so that any passage makes sense. */
export function readCsv(bytes: Buffer): { text: string } {
  const decoded = decodeText(bytes);
  const [hint = '', stated] = EXCEL_HINT.exec(decoded) ?? [];
  const text = decoded.slice(hint.length);
  const rows = rowsOf(text, stated ?? delimiterOf(text));

  // Titles and notes above the header fill fewer cells than the table does.
  const widest = Math.max(...rows.slice(0, SAMPLED_ROWS).map((row) => filled(row).length));
  const start = rows.findIndex((row) => filled(row).length > widest / 2);
  const header = rows[start] ?? [];
  const hasHeader = widest > 1 && start < rows.length - 1 && !header.some(isValue);
  const lines = rows.map((row, index) => {
    if (!hasHeader || index <= start) {
      return filled(row).join(' | ');
    }
    const labelled = row.map((cell, at) => (cell && header[at] ? `${header[at]}: ${cell}` : cell));
    return `- ${filled(labelled).join(' | ')}`;
  });
  return { text: `${lines.join('\n')}\n` };
}

function filled(row: readonly string[]): string[] {
  return row.filter(Boolean);
}

/** A number or a date, which names no column. A year may. */
function isValue(cell: string): boolean {
  return /^[-+]?\d[\d.,/: -]*$/.test(cell) && !/^\d{4}$/.test(cell);
}

/** The one that gives the most rows the same number of cells. */
function delimiterOf(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const rowsByWidth = new Map<number, number>();
    for (const { length } of sampleOf(text, delimiter).filter((row) => row.length > 1)) {
      rowsByWidth.set(length, (rowsByWidth.get(length) ?? 0) + 1);
    }
    return Math.max(0, ...rowsByWidth.values());
  });
  const best = Math.max(...scores);
  return (best > 0 && DELIMITERS[scores.indexOf(best)]) || ',';
}

function sampleOf(text: string, delimiter: string): string[][] {
  try {
    return rowsOf(text, delimiter, SAMPLED_ROWS);
  } catch {
    return [];
  }
}

function rowsOf(text: string, delimiter: string, to = -1): string[][] {
  try {
    return parse(text, {
      delimiter,
      to,
      ltrim: true,
      relax_quotes: true,
      relax_column_count: true,
      on_record(row: string[]) {
        const cells = row.map((cell) => cell.replace(/\s+/g, ' ').trim());
        return cells.some(Boolean) ? cells : null;
      },
    });
  } catch {
    throw new Unreadable('has a quotation mark that is never closed');
  }
}
