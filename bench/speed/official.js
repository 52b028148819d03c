import { quantile } from '../quantile.js';
import { printTable } from '../table.js';
import { takeTurns, timed } from '../timing.js';
import { fillOfficial, holdallOverStdio, officialOverStdio } from './stdio-servers.js';

const STARTS = 9;
const TURNS = { rounds: 12, warmUp: 4 };

/** Holdall beside `@modelcontextprotocol/server-memory`, both over stdio, with the same pages. */
export async function besideOfficial({ folders, pages }) {
  const theirs = fillOfficial(folders.empty(), pages);
  const starters = {
    official: () => officialOverStdio(theirs, pages),
    keywords: starterOf(folders, pages, 'keywords'),
    hybrid: starterOf(folders, pages, 'hybrid'),
  };
  const start = await timeStarts(starters);

  const official = await starters.official();
  const keywords = await starters.keywords();
  const hybrid = await starters.hybrid();
  const ms = await takeTurns(
    {
      theirPing: [official.ping, 50],
      theirSearch: [official.search, 2],
      theirWrite: [official.write, 1],
      ping: [keywords.ping, 50],
      search: [keywords.search, 50],
      write: [keywords.write, 50],
      hybrid: [hybrid.search, 50],
    },
    TURNS,
  );
  // Last, since the model goes on embedding these pages after they are acknowledged.
  const { writeWithModel } = await takeTurns({ writeWithModel: [hybrid.write, 50] }, TURNS);
  const theirPeak = await official.close();

  const rows = [
    ['Empty request, ms', ms.ping, ms.theirPing],
    ['Keyword search, ms', ms.search, ms.theirSearch],
    ['Hybrid search, ms', ms.hybrid, ms.theirSearch],
    ['Write, ms', ms.write, ms.theirWrite],
    ['Write while the model embeds, ms', writeWithModel, ms.theirWrite],
    ['Peak memory without the model, MB', await keywords.close(), theirPeak],
    ['Peak memory with it, MB', await hybrid.close(), theirPeak],
    ['Spawn to first keyword answer, ms', start.keywords, start.official],
    ['Spawn to first hybrid answer, ms', start.hybrid, start.official],
  ];
  printTable([
    [`At ${pages.toLocaleString('en')} pages`, 'Holdall', 'Official server', 'Times better'],
    ...rows.map(([name, ours, its]) => [name, ours, its, its / ours]),
  ]);
}

function starterOf(folders, pages, mode) {
  const folder = folders.withPages(pages);
  return () => holdallOverStdio(folder, pages, mode);
}

async function timeStarts(starters) {
  const times = Object.fromEntries(Object.keys(starters).map((name) => [name, []]));
  for (let round = 0; round < STARTS; round++) {
    for (const [name, start] of Object.entries(starters)) {
      let server;
      const time = await timed(async () => {
        server = await start();
        await server.search();
      });
      times[name].push(time);
      await server.close();
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, quantile(all, 0.5)]));
}
