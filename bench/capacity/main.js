// What one node and its PostgreSQL spend on a call, with many small contexts: see docs/scaling.md.
import { randomBytes } from 'node:crypto';
import { Agent } from 'node:http';
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { initdbPath } from '../../test/support/parts.js';
import { startPrivatePostgres } from '../../test/support/private-postgres.js';
import { bareClient } from '../clients.js';
import { startHoldall } from '../holdall.js';
import { quantile } from '../quantile.js';
import { describeMachine, readCounts } from '../setup.js';
import { printTable } from '../table.js';
import { textMaker } from '../text.js';
import { timed } from '../timing.js';
import { query, seed } from './seed.js';
import { cpuMillisecondsOfTree, metricsOf } from './usage.js';

const IDLE_SECONDS = 20;
const MB = 2 ** 20;

const DEFAULTS = { contexts: 1000, pages: 10, calls: 5000, clients: 16, memory: 1024 };
const size = readCounts(DEFAULTS, ['model']);
if (!initdbPath || process.platform !== 'linux') {
  console.error("This needs Linux, and PostgreSQL's initdb and pg_ctl on the PATH.");
  process.exit(1);
}

const settings = {
  HOLDALL_MASTER_KEY: randomBytes(32).toString('base64'),
  HOLDALL_METRICS_TOKEN: randomBytes(16).toString('hex'),
  HOLDALL_EMBEDDER: size.model ? '' : 'none',
  HOLDALL_INDEX_MEMORY: String(size.memory),
  HOLDALL_RATE_LIMIT: 'on',
};

// Every context is seeded with these pages.
const seeded = textMaker(1);
const paths = Array.from({ length: size.pages }, (_, number) => seeded.page(number).path);
const text = textMaker(2);
const search = () => ['memory_search', { query: text.query() }];
const read = (n) => ['memory_read', { path: paths[n % paths.length] }];
const list = () => ['memory_list', {}];
const write = (n) => ['memory_write', text.page(size.pages + n)];
const MIX = [search, read, search, write, search, list, search, read, search, write];

const postgres = await startPrivatePostgres({ shared_buffers: '512MB' });
let node;
// PostgreSQL runs apart from this process, and would outlive it.
async function cleanUp() {
  await Promise.race([node?.stop(), sleep(30_000, undefined, { ref: false })]);
  await postgres.remove();
}
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => cleanUp().finally(() => process.exit(1)));
}
try {
  console.error(`Writing ${size.contexts} contexts of ${size.pages} pages.`);
  const tokens = await seed(postgres.url, settings, size);
  const [{ bytes, version }] = await query(
    postgres.url,
    `SELECT pg_database_size('postgres') AS bytes, current_setting('server_version') AS version`,
  );
  console.error('Calling.');
  node = await startHoldall({ ...settings, HOLDALL_DATABASE_URL: postgres.url });
  printPhases(await measure(tokens));
  console.log(`\n${JSON.stringify(size)}`);
  console.log(`PostgreSQL ${version}, with ${Math.round(bytes / MB)} MB before the calls`);
  console.log(`${describeMachine()}; load ${loadavg()}`);
} finally {
  await cleanUp();
}

function printPhases(phases) {
  const columns = Object.values(phases);
  const rows = Object.keys(columns[0]).map((name) => [
    name,
    ...columns.map((of) => of[name] ?? ''),
  ]);
  printTable([['', ...Object.keys(phases)], ...rows]);
}

async function measure(tokens) {
  const agent = new Agent({ keepAlive: true });
  const people = Object.entries(tokens).map(([handle, token]) =>
    bareClient({ url: new URL(`/c/${handle}/mcp`, node.url), token, agent }),
  );
  const draws = fc.sample(fc.noBias(fc.nat(people.length - 1)), { seed: 1, numRuns: size.calls });
  const firstSearch = (n) => people[n].call(...search());
  const mixedCall = (n) => people[draws[n]].call(...MIX[n % MIX.length](n));
  return {
    'first searches': await phase(() => together(Math.min(people.length, size.calls), firstSearch)),
    'mixed calls': await phase(() => together(size.calls, mixedCall)),
    [`${IDLE_SECONDS} s idle`]: await phase(() => sleep(IDLE_SECONDS * 1000, [])),
  };
}

/** Each client sends its next call as soon as it has an answer. Gives the time of each. */
async function together(count, call) {
  const times = [];
  let next = 0;
  async function client() {
    while (next < count) {
      times.push(await timed(() => call(next++)));
    }
  }
  await Promise.all(Array.from({ length: size.clients }, client));
  return times;
}

async function phase(work) {
  const usage = async () => [await node.cpuMilliseconds(), cpuMillisecondsOfTree(postgres.pid())];
  const before = await usage();
  const times = await work();
  await (times.length > 0 && settled());
  const [ofNode, ofDatabase] = (await usage()).map((after, side) => (after - before[side]) / 1000);
  const metric = await metricsOf(node.url, settings.HOLDALL_METRICS_TOKEN);
  return {
    calls: times.length,
    'node CPU s': ofNode,
    'database CPU s': ofDatabase,
    ...(times.length > 0 && {
      'calls per node CPU s': times.length / ofNode,
      'per database CPU s': times.length / ofDatabase,
      'median ms': quantile(times, 0.5),
      'p99 ms': quantile(times, 0.99),
    }),
    'RSS MB': metric('process_resident_memory_bytes') / MB,
    indexes: metric('holdall_indexes'),
  };
}

/** Calls are charged for the work that they leave behind: embedding, and storing use counts. */
async function settled() {
  const embedding = async () => (await query(postgres.url, 'TABLE index_leases')).length > 0;
  do {
    await sleep(11_000);
  } while (await embedding());
}
