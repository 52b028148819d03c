import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { openHost } from '#dist/host/host.js';
import { readSettings } from '#dist/host/settings.js';
import { writeChatgptExport } from '../chatgpt-export.js';
import { officialClient } from '../clients.js';
import { COMMAND, environmentWith, startHoldall } from '../holdall.js';
import { quantile } from '../quantile.js';
import { printTable } from '../table.js';
import { timed } from '../timing.js';
import { holdallCalls } from './holdall-calls.js';

const PAUSE_MS = 10;
const WARM_UP_SEARCHES = 200;
const SEARCHES = 700;
/** Of ChatGPT's JSON, for each page that is there already. */
const IMPORT_BYTES_PER_PAGE = 400;

const holdallCommand = ({ env }, ...args) =>
  promisify(execFile)(process.execPath, [COMMAND, ...args], { env });

/** Searches of a server over HTTP, idle and then while each kind of long work runs. */
export async function underBackgroundWork({ folders, pages }) {
  const archive = join(folders.empty(), 'export.zip');
  await writeChatgptExport(archive, pages * IMPORT_BYTES_PER_PAGE);

  const rows = [];
  for (const mode of ['keywords', 'hybrid']) {
    const settings = mode === 'keywords' ? { HOLDALL_EMBEDDER: 'none' } : {};
    const serve = (folder, work) => withServer({ ...settings, HOLDALL_DATA: folder }, work);
    const samples = {};
    const searchOf = (client) => {
      const { search } = holdallCalls(client, pages, mode);
      return () => search({ mayLackVectors: true });
    };

    await serve(folders.withPages(pages), async (holdall, client) => {
      const search = searchOf(client);
      await searchSome(search, WARM_UP_SEARCHES);
      samples.idle = await searchSome(search, SEARCHES);
      samples['export by the server'] = await searchDuring(search, exportBy(holdall));
      const importing = holdallCommand(holdall, 'import', archive);
      samples['import by the command'] = await searchDuring(search, importing);
    });
    if (mode === 'hybrid') {
      await serve(await withoutVectors(folders.withPages(pages)), async (_, client) => {
        const search = searchOf(client);
        await searchSome(search, WARM_UP_SEARCHES);
        samples['re-embedding'] = await searchSome(search, SEARCHES);
        await requireBacklog(search);
      });
    }
    rows.push(...Object.entries(samples).map((sample) => rowOf(mode, sample, samples.idle)));
  }
  printTable([['Search, ms', 'Calls', 'Median', 'p99', 'Slowest', 'Times the idle p99'], ...rows]);
}

function rowOf(mode, [work, times], idle) {
  const [median, p99, slowest] = [0.5, 0.99, 1].map((share) => quantile(times, share));
  const calls = String(times.length);
  return [`${mode}, ${work}`, calls, median, p99, slowest, p99 / quantile(idle, 0.99)];
}

async function withServer(settings, work) {
  const holdall = await startHoldall(settings);
  await work(holdall, await officialClient(holdall)).finally(holdall.stop);
}

async function exportBy(holdall) {
  const scopes = 'memory:read export:read';
  const { stdout } = await holdallCommand(holdall, 'token', 'create', 'all', '--scopes', scopes);
  const client = await officialClient({ url: holdall.url, token: stdout.trim() });
  await client.call('export_create', {}, { timeout: 3_600_000 });
}

/** As after a change of model. */
async function withoutVectors(folder) {
  const host = await openHost(readSettings(environmentWith({ HOLDALL_DATA: folder })));
  while (await host.store.writeHost((records) => records.vectorModels.dropUnusedSince(2 ** 50))) {}
  await host.close();
  return folder;
}

async function requireBacklog(search) {
  if (!(await search()).notes.some((note) => note.includes('waiting'))) {
    throw new Error('The embedding ended before the searches did. Use more pages.');
  }
}

async function searchWhile(search, goesOn) {
  const times = [];
  while (goesOn(times.length)) {
    times.push(await timed(search));
    await sleep(PAUSE_MS);
  }
  return times;
}

const searchSome = (search, count) => searchWhile(search, (made) => made < count);

async function searchDuring(search, work) {
  let isRunning = true;
  const ended = work.finally(() => {
    isRunning = false;
  });
  const [times] = await Promise.all([searchWhile(search, () => isRunning), ended]);
  return times;
}
