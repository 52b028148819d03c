import { printTable } from '../table.js';
import { takeTurns } from '../timing.js';
import { holdallOverStdio } from './stdio-servers.js';

const TURNS = { rounds: 16, warmUp: 8 };
const CALLS_PER_TURN = 25;

const ROWS = [
  ['Empty request, ms', 'keywords', 'ping'],
  ['Write, ms', 'keywords', 'write'],
  ['Read, ms', 'keywords', 'read'],
  ['List of 50, ms', 'keywords', 'list'],
  ['Keyword search, ms', 'keywords', 'search'],
  ['Hybrid search, ms', 'hybrid', 'search'],
];

/** The same calls over stdio at a tenth of the size, at the size, and at ten times the size. */
export async function growth({ folders, pages }) {
  const sizes = [pages / 10, pages, pages * 10].map(Math.round);
  const servers = { keywords: [], hybrid: [] };
  for (const [mode, started] of Object.entries(servers)) {
    for (const size of sizes) {
      started.push(await holdallOverStdio(folders.withPages(size), size, mode));
    }
  }

  const contenders = ROWS.flatMap(([name, mode, call]) =>
    servers[mode].map((server, at) => [`${name} ${at}`, [server[call], CALLS_PER_TURN]]),
  );
  const ms = await takeTurns(Object.fromEntries(contenders), TURNS);
  const rows = ROWS.map(([name]) => [name, ...sizes.map((_, at) => ms[`${name} ${at}`])]);
  for (const [mode, started] of Object.entries(servers)) {
    const peaks = await Promise.all(started.map((server) => server.close()));
    rows.push([`Peak memory, ${mode}, MB`, ...peaks]);
  }

  printTable([
    ['Pages', ...sizes, 'First step, times', 'Second step, times'],
    ...rows.map(([name, small, middle, large]) => {
      return [name, small, middle, large, middle / small, large / middle];
    }),
  ]);
}
