// Imports ChatGPT exports of several sizes with the real command, beside a server that is searched.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { writeChatgptExport } from './chatgpt-export.js';
import { bareClient } from './clients.js';
import { COMMAND, startHoldall } from './holdall.js';
import { quantile } from './quantile.js';
import { describeMachine } from './setup.js';
import { printHeader, printRow } from './table.js';
import { textMaker } from './text.js';
import { timed } from './timing.js';

const REPORT_USAGE = new URL('./report-usage.js', import.meta.url).href;
const FIRST_PAGES = 200;
const IDLE_SEARCHES = 30;
const PAUSE_MS = 100;

const { values } = parseArgs({ options: { mb: { type: 'string', default: '25,50,100' } } });
const sizes = values.mb.split(',').map(Number);
if (!sizes.every((size) => size > 0)) {
  console.error('--mb takes sizes in megabytes, with commas between them.');
  process.exit(1);
}

async function runImport({ env }, path) {
  const started = performance.now();
  const args = ['--import', REPORT_USAGE, COMMAND, 'import', path, '--json'];
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'ignore', 'pipe'] });
  const [report, usage] = await Promise.all([
    json(child.stdout),
    json(child.stdio[3]),
    once(child, 'close'),
  ]);
  return {
    counts: report.counts,
    seconds: (performance.now() - started) / 1000,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    peakMb: (usage.maxRSS * 1024) / 1e6,
  };
}

/** One search after another, with a pause between them. */
async function searchUntil(isDone, search) {
  const times = [];
  while (!isDone(times.length)) {
    times.push(await timed(search));
    await sleep(PAUSE_MS);
  }
  return [0.5, 0.95, 1].map((share) => quantile(times, share).toFixed(0)).join(' / ');
}

async function measure(holdall, megabytes) {
  const text = textMaker(1);
  const client = bareClient(holdall);
  const search = () => client.call('memory_search', { query: text.query() });
  const idle = () => searchUntil((count) => count === IDLE_SEARCHES, search);
  for (let number = 0; number < FIRST_PAGES; number++) {
    await client.call('memory_write', text.page(number));
  }
  const path = join(holdall.env.HOLDALL_DATA, 'export.zip');
  const conversations = await writeChatgptExport(path, megabytes * 1e6);

  const before = await idle();
  let hasEnded = false;
  const [{ counts, seconds, cpuSeconds, peakMb }, during] = await Promise.all([
    runImport(holdall, path).finally(() => {
      hasEnded = true;
    }),
    searchUntil(() => hasEnded, search),
  ]);
  if (counts.created !== conversations) {
    throw new Error(`Of ${conversations} conversations: ${JSON.stringify(counts)}`);
  }
  const figures = [seconds.toFixed(1), cpuSeconds.toFixed(1), peakMb.toFixed(0)];
  return [megabytes, conversations, ...figures, before, during, await idle()];
}

const COLUMNS = ['MB', 'Conversations', 'Seconds', 'CPU seconds', 'Peak MB'];
const SEARCHES = ['Search before', 'During', 'After'];

console.log(describeMachine());
console.log('Searches are in ms: median / 95th percentile / slowest.\n');
printHeader([...COLUMNS, ...SEARCHES]);
for (const megabytes of sizes) {
  const holdall = await startHoldall({ HOLDALL_EMBEDDER: 'none' });
  try {
    printRow(await measure(holdall, megabytes));
  } finally {
    await holdall.stop();
  }
}
