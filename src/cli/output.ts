import { writeResult } from './stdout.ts';

/** Control characters that a terminal would obey, and those that reorder a line. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

/** Spells such characters out. The spelling is JSON's, so JSON keeps its meaning. */
function harmless(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** So that stored text cannot pose as another row of a listing. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function print(text: string): Promise<void> {
  return writeResult(harmless(text.endsWith('\n') ? text : `${text}\n`));
}

export function printJson(value: unknown): Promise<void> {
  return print(JSON.stringify(value, null, 2));
}

/** For everything that is not a result. */
export function say(text: string): void {
  process.stderr.write(harmless(`${text}\n`));
}

export type Row = readonly (string | number | undefined)[];

export function table(rows: readonly Row[]): string {
  const cells = rows.map((row) => row.map((cell) => harmless(oneLine(String(cell ?? '')))));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    });
  }
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  return lines.map((line) => line.join('  ').trimEnd()).join('\n');
}

export interface Listing {
  json: object;
  heading: Row;
  rows: readonly Row[];
  whenEmpty: string;
}

export async function printListing(options: { json?: boolean }, listing: Listing): Promise<void> {
  if (options.json) {
    await printJson(listing.json);
  } else if (listing.rows.length > 0) {
    await print(table([listing.heading, ...listing.rows]));
  } else {
    say(listing.whenEmpty);
  }
}

/** In the reader's time zone, to the minute. `--json` has the exact time in UTC. */
export function localTime(utc: string): string {
  const time = new Date(utc);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}
