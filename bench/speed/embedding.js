import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { printTable } from '../table.js';

const SCRIPT = fileURLToPath(new URL('embed-passages.js', import.meta.url));

/** The default model on one thread, under each runtime. */
export function embedding() {
  const rows = [[], ['--no-addons']].map((flags) =>
    JSON.parse(execFileSync(process.execPath, [...flags, SCRIPT], { encoding: 'utf8' })),
  );
  printTable([['Runtime', 'A query, ms', 'Passages a second', 'Characters a second'], ...rows]);
}
