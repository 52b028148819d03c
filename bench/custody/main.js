// Times the same calls under both custodies, in turns, against one server with the real model.
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { officialClient } from '../clients.js';
import { startHoldall } from '../holdall.js';
import { quantile } from '../quantile.js';
import { describeMachine, readCounts } from '../setup.js';
import { printHeader, printRow } from '../table.js';
import { textMaker } from '../text.js';
import { timed } from '../timing.js';
import { fillContexts } from './contexts.js';

const CUSTODIES = ['host', 'user'];
const WARM_UP_ROUNDS = 3;
const CALLS_PER_ROUND = 10;
const BYSTANDERS_PAGES = 200;
const BYSTANDERS_PAUSE_MS = 10;

const { pages, rounds } = readCounts({ pages: 10_000, rounds: 15 });

console.error(`Writing ${pages} pages under each custody.`);
let tokens;
const holdall = await startHoldall({}, async (env) => {
  tokens = await fillContexts(env, [
    ...CUSTODIES.map((custody) => ({ handle: `by-${custody}`, custody, pages })),
    { handle: 'bystander', custody: 'host', pages: BYSTANDERS_PAGES },
  ]);
});

async function connect(handle) {
  const url = new URL(`/c/${handle}/mcp`, holdall.url).href;
  const client = await officialClient({ url, token: tokens[handle] });
  const text = textMaker(2);
  let written = pages;
  return {
    async search() {
      const { mode, notes } = await client.call('memory_search', { query: text.query() });
      if (mode !== 'hybrid' || notes.some((note) => note.includes('waiting'))) {
        throw new Error(`The search did not go wholly by meaning: ${notes}`);
      }
    },
    write: () => client.call('memory_write', text.page(written++)),
    list: () => client.call('memory_list', { limit: 10 }),
    ping: () => client.ping(),
  };
}

/** The two sides take turns, so that a busy moment on the machine slows them alike. */
async function compare(sides, kind) {
  const samples = sides.map(() => ({ times: [], cpu: 0 }));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const [index, side] of sides.entries()) {
      const sample = round < 0 ? { times: [] } : samples[index];
      const before = await holdall.cpuMilliseconds();
      for (let count = 0; count < CALLS_PER_ROUND; count++) {
        sample.times.push(await timed(side[kind]));
      }
      sample.cpu += (await holdall.cpuMilliseconds()) - before;
    }
  }
  return samples.map(({ times, cpu }) => ({
    median: quantile(times, 0.5),
    p95: quantile(times, 0.95),
    cpu: cpu / times.length,
  }));
}

/** How long a third context waits for a list while each side searches without a pause. */
async function disturbance(sides, bystander) {
  const samples = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) {
      let isSearching = true;
      const searching = (async () => {
        while (isSearching) {
          await side.search();
        }
      })();
      for (let count = 0; count < CALLS_PER_ROUND; count++) {
        await sleep(BYSTANDERS_PAUSE_MS);
        samples[index].push(await timed(bystander.list));
      }
      isSearching = false;
      await searching;
    }
  }
  return samples.map((times) => ({ median: quantile(times, 0.5), p95: quantile(times, 0.95) }));
}

function report(name, [host, user]) {
  for (const measure of Object.keys(host)) {
    const cells = [host[measure], user[measure], user[measure] / host[measure]];
    printRow([`${name}, ${measure}`, ...cells.map((cell) => cell.toFixed(2))]);
  }
}

try {
  const sides = await Promise.all(CUSTODIES.map((custody) => connect(`by-${custody}`)));
  console.log(`${pages} pages; ${describeMachine()}\n`);
  printHeader(['ms', 'host', 'user', 'Times host']);
  // First, so that the searches meet an index as use leaves it.
  report('Write', await compare(sides, 'write'));
  report('Hybrid search', await compare(sides, 'search'));
  report('Empty request', await compare(sides, 'ping'));
  report("Another context's list", await disturbance(sides, await connect('bystander')));
  console.log(`\nLoad average: ${loadavg()[0].toFixed(1)}`);
} finally {
  await holdall.stop();
}
