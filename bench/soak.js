import { setTimeout as sleep } from 'node:timers/promises';
import { bareClient } from './clients.js';
import { startHoldall } from './holdall.js';
import { describeMachine, readCounts } from './setup.js';
import { startLoad } from './soak/load.js';
import { printHeader, printRow } from './table.js';

const MINUTE = 60_000;
const COLUMNS = ['minute', 'calls', 'RSS MB', 'heap MB', 'external MB'];

const { minutes, pages } = readCounts({ minutes: 10, pages: 500 });

async function requireModel(server) {
  const { mode, notes } = await bareClient(server).call('memory_search', { query: 'soak' });
  if (mode !== 'hybrid') {
    throw new Error(`${notes.join(' ')} If it is missing, run: node scripts/fetch-model.js`);
  }
}

/** All of it has ended before memory is read, so that nothing in flight is counted. */
async function runOneMinute({ round, subscribe, refresh, download }) {
  const end = performance.now() + MINUTE;
  async function repeat(work, pauseMs) {
    while (performance.now() < end) {
      await work();
      await sleep(pauseMs);
    }
  }
  await Promise.all([repeat(round, 0), repeat(subscribe, 500), repeat(refresh, 1000), download()]);
}

const server = await startHoldall({});
try {
  await requireModel(server);
  console.log(`${pages} live pages. ${describeMachine()}.\n`);
  const load = await startLoad(server, pages);
  printHeader(COLUMNS);
  for (let minute = 1; minute <= minutes; minute++) {
    await runOneMinute(load);
    const { rss, heapUsed, external } = await server.memory();
    const calls = Object.entries(load.done).reduce(
      (sum, [kind, count]) => sum + (kind === 'notification' ? 0 : count),
      0,
    );
    printRow([
      minute,
      calls,
      ...[rss, heapUsed, external].map((bytes) => (bytes / 1e6).toFixed(1)),
    ]);
  }
  await requireModel(server);
  console.log('\nDone, with no call refused:', load.done);
} finally {
  await server.stop();
}
