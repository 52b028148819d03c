// Times real MCP calls against an empty MCP request to the same server, in one run.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { bareClient, officialClient } from './clients.js';
import { startHoldall } from './holdall.js';
import { quantile } from './quantile.js';
import { textMaker } from './text.js';

const LOADERS = 16;
const ROUNDS = 30;
const WARM_UP_ROUNDS = 10;
const CALLS_PER_ROUND = 50;

const { values } = parseArgs({ options: { pages: { type: 'string', default: '10000' } } });
const pages = Number(values.pages);
if (!Number.isInteger(pages) || pages < 100) {
  console.error('--pages takes a whole number of at least 100.');
  process.exit(1);
}

const text = textMaker(1);
const holdall = await startHoldall({ HOLDALL_EMBEDDER: 'none' });
const paths = [];
let hits = 0;
let searches = 0;

async function write(client) {
  const page = text.page(paths.length);
  paths.push(page.path);
  await client.call('memory_write', page);
}

async function search(client) {
  const { results } = await client.call('memory_search', { query: text.query() });
  hits += results.length;
  searches += 1;
}

let reads = 0;
const read = (client) => client.call('memory_read', { path: paths[(reads++ * 7919) % pages] });

const CALLS = {
  'Empty request (ping)': (client) => client.ping(),
  Write: write,
  'Keyword search': search,
  Read: read,
  List: (client) => client.call('memory_list', {}),
};

async function load(client) {
  while (paths.length < pages) {
    await write(client);
  }
}

/** The kinds of call take turns, so that a busy moment on the machine slows them alike. */
async function measure(client) {
  const times = Object.fromEntries(Object.keys(CALLS).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, call] of Object.entries(CALLS)) {
      for (let count = 0; count < CALLS_PER_ROUND; count++) {
        const started = performance.now();
        await call(client);
        if (round >= WARM_UP_ROUNDS) {
          times[name].push(performance.now() - started);
        }
      }
    }
  }
  return times;
}

function report(clientName, times) {
  const floor = quantile(Object.values(times)[0], 0.5);
  console.log(
    `\n| ${clientName} | Median, ms | p95, ms | Times an empty request |\n|---|---|---|---|`,
  );
  for (const [name, sample] of Object.entries(times)) {
    const [median, p95] = [quantile(sample, 0.5), quantile(sample, 0.95)];
    const cells = [name, median.toFixed(2), p95.toFixed(2), (median / floor).toFixed(1)];
    console.log(`| ${cells.join(' | ')} |`);
  }
}

try {
  console.error(`Writing ${pages} pages.`);
  const bare = bareClient(holdall);
  await Promise.all(Array.from({ length: LOADERS }, () => load(bare)));
  console.log(`${pages} pages; ${cpus().length} × ${cpus()[0].model}; Node ${process.version}`);
  report('Official client', await measure(await officialClient(holdall)));
  report('Bare HTTP client', await measure(bare));
  console.log(`\nA search returned ${(hits / searches).toFixed(1)} pages on average.`);
} finally {
  await holdall.stop();
}
